package store

// StopGrowing makes SQLite answer as it does on a full disk.
func StopGrowing(w *Writer) error { return w.conn.Script(`PRAGMA max_page_count = 1`) }
