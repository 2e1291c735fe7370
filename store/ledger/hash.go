package ledger

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/prarchive/prarchive/store/db"
)

// This file is the canonical form that docs/seal.py describes. Every archive's seals depend on it.

type sum = [sha256.Size]byte

// encode appends SQLite's values. Each has its type and its length, so that no two lists give the same bytes.
func encode(to []byte, values ...any) []byte {
	for _, value := range values {
		switch v := value.(type) {
		case nil:
			to = append(to, '-')
		case int64:
			to = withLength(to, 'i', strconv.FormatInt(v, 10))
		case string:
			to = withLength(to, 't', v)
		case []byte:
			to = withLength(to, 'b', v)
		default:
			to = withLength(to, '?', fmt.Sprint(v))
		}
	}
	return to
}

func withLength[T string | []byte](to []byte, kind byte, content T) []byte {
	return append(append(strconv.AppendInt(append(to, kind), int64(len(content)), 10), ':'), content...)
}

// hash covers some values, and then the hashes of some rows, in whichever order those were read.
func hash(rows []sum, values ...any) []byte {
	slices.SortFunc(rows, func(a, b sum) int { return bytes.Compare(a[:], b[:]) })
	h := sha256.New()
	encoded := encode(nil, values...)
	h.Write(encoded)
	for _, row := range rows {
		encoded = withLength(encoded[:0], 'b', row[:])
		h.Write(encoded)
	}
	return h.Sum(nil)
}

func eachRow(c *db.Conn, query string, params db.Args, visit func(values []any)) error {
	rows, err := c.Query(query, params...) //nolint:rowserrcheck // EachRow checks it.
	if err != nil {
		return err
	}
	return db.EachRow(rows, func(values []any) error {
		visit(values)
		return nil
	})
}

// hashRows gives the hash of each row of a query.
func hashRows(c *db.Conn, query string, params ...any) (sums []sum, err error) {
	var encoded []byte
	err = eachRow(c, query, params, func(values []any) {
		encoded = encode(encoded[:0], values...)
		sums = append(sums, sha256.Sum256(encoded))
	})
	return sums, err
}

// newSalt keeps anyone from trying guesses against a hash once the salt has been replaced.
func newSalt() []byte {
	salt := make([]byte, 16)
	rand.Read(salt)
	return salt
}
