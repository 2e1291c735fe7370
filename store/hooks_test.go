package store

// StopGrowing makes SQLite answer as it does on a full disk.
func StopGrowing(w *Writer) error { return w.session.script(`PRAGMA max_page_count = 1`) }
