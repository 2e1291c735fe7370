-- Format 3 knows who can read each repository.

-- public or private, with when a source last said so. NULL until one does.
ALTER TABLE _repos ADD COLUMN visibility TEXT;
ALTER TABLE _repos ADD COLUMN visibility_ms INTEGER;
