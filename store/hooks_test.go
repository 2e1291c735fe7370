package store

// StopGrowing makes SQLite answer as it does on a full disk.
func StopGrowing(w *Writer) error { return w.conn.Script(`PRAGMA max_page_count = 1`) }

// ListCondition gives the SQL that a filter stands for, with its parameters left open.
func ListCondition(f ListFilter) string {
	where, _ := f.where()
	return where
}
