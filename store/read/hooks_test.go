package read

// ListCondition gives the SQL that a filter stands for, with its parameters left open.
func ListCondition(f ListFilter) string {
	where, _ := f.where()
	return where
}
