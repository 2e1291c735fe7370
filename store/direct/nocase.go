package direct

import (
	"bytes"
	"cmp"

	"modernc.org/libc"
	sqlite "modernc.org/sqlite/lib"
)

// quickenNoCase gives the connection a NOCASE that orders as SQLite's own does.
// Every index starts with a repository's name, so most comparisons are of a name with itself.
func (c *Conn) quickenNoCase() error {
	name, err := libc.CString("NOCASE")
	if err != nil {
		return err
	}
	defer libc.Xfree(c.tls, name)
	if code := sqlite.Xsqlite3_create_collation_v2(c.tls, c.db, name, sqlite.SQLITE_UTF8, 0, addressOf(compareNoCase), 0); code != sqlite.SQLITE_OK {
		return c.fault(code)
	}
	return nil
}

func compareNoCase(tls *libc.TLS, _ uintptr, aLength int32, a uintptr, bLength int32, b uintptr) int32 {
	if bytes.Equal(libc.GoBytes(a, int(aLength)), libc.GoBytes(b, int(bLength))) {
		return 0
	}
	return cmp.Or(sqlite.Xsqlite3_strnicmp(tls, a, b, min(aLength, bLength)), aLength-bLength)
}
