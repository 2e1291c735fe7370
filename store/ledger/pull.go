package ledger

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// A checksum tells which row has been changed, and guards the notes. Proof is the digest's job, so it can be short.
type checksum [4]byte

// contents is what the tables hold of a pull request.
type contents struct {
	number    int64
	said      []sum
	checksums []checksum // in order
}

// rowHasher spares an allocation for each row.
type rowHasher struct{ encoded []byte }

func (h *rowHasher) of(t covered, values []any) (said sum, all checksum) {
	h.encoded = encode(h.encoded[:0], values[:1+len(t.said)]...)
	said = sha256.Sum256(h.encoded)
	h.encoded = encode(append(h.encoded[:0], said[:]...), values[1+len(t.said):]...)
	whole := sha256.Sum256(h.encoded)
	return said, checksum(whole[:])
}

func (f form) contents(c *db.Conn, ref model.Ref) (contents, error) {
	found, hasher := contents{number: int64(ref.Number)}, rowHasher{}
	for _, t := range f.pulls {
		err := eachRow(c, t.selectRows, db.Args{ref.Repo, ref.Number}, func(values []any) {
			said, all := hasher.of(t, values)
			found.checksums = append(found.checksums, all)
			if len(t.said) > 0 {
				found.said = append(found.said, said)
			}
		})
		if err != nil {
			return found, err
		}
	}
	slices.SortFunc(found.checksums, func(a, b checksum) int { return bytes.Compare(a[:], b[:]) })
	return found, nil
}

// digest is nil if there are no rows.
func (p contents) digest(salt []byte) []byte {
	if len(p.said) == 0 {
		return nil
	}
	return hash(p.said, salt, p.number)
}

func join(checksums []checksum) (joined []byte) {
	for _, one := range checksums {
		joined = append(joined, one[:]...)
	}
	return joined
}

// record is what the ledger holds of a pull request.
type record struct{ digest, salt, checksums []byte }

func recordOf(c *db.Conn, ref model.Ref) (r record, err error) {
	err = c.Get(`
		SELECT (SELECT digest FROM _ledger WHERE repo = ?1 AND number = ?2 ORDER BY run DESC, id DESC), salt, checksums
		FROM (SELECT 1) LEFT JOIN _sealed ON repo = ?1 AND number = ?2`,
		db.Args{ref.Repo, ref.Number}, &r.digest, &r.salt, &r.checksums)
	return r, err
}

func (r record) covers(p contents) bool { return bytes.Equal(r.digest, p.digest(r.salt)) }

func (r record) matches(p contents) bool {
	return r.covers(p) && bytes.Equal(r.checksums, join(p.checksums))
}

// known counts the checksums, since two rows can be equal.
func (r record) known() map[checksum]int {
	known := map[checksum]int{}
	for one := range slices.Chunk(r.checksums, len(checksum{})) {
		if len(one) == len(checksum{}) {
			known[checksum(one)]++
		}
	}
	return known
}

func (r record) store(c *db.Conn, ref model.Ref) error {
	if len(r.checksums) == 0 {
		return c.Exec(`DELETE FROM _sealed WHERE repo = ? AND number = ?`, ref.Repo, ref.Number)
	}
	return c.Exec(`
		INSERT INTO _sealed VALUES (?1, ?2, coalesce(?3, x''), ?4)
		ON CONFLICT DO UPDATE SET salt = excluded.salt, checksums = ?4`, ref.Repo, ref.Number, r.salt, r.checksums)
}

// holds reports whether a pull request's rows are those that the ledger knows.
func (f form) holds(c *db.Conn, ref model.Ref) (bool, error) {
	r, err := recordOf(c, ref)
	if err != nil {
		return false, err
	}
	found, err := f.contents(c, ref)
	return r.matches(found), err
}

// dropUnknownRows removes the rows that another program has added or changed. All that prarchive wrote itself stays.
func (f form) dropUnknownRows(c *db.Conn, ref model.Ref) error {
	r, err := recordOf(c, ref)
	if err != nil {
		return err
	}
	known, hasher := r.known(), rowHasher{}
	for _, t := range f.pulls {
		var unknown []db.Args
		err := eachRow(c, t.selectRows, db.Args{ref.Repo, ref.Number}, func(values []any) {
			_, all := hasher.of(t, values)
			known[all]--
			if known[all] < 0 {
				unknown = append(unknown, append(db.Args{ref.Repo, ref.Number}, values[1:]...))
			}
		})
		same := strings.Join(slices.Concat(t.said, t.notes), " IS ? AND ") + " IS ?"
		for i := 0; err == nil && i < len(unknown); i++ {
			err = c.Exec(`DELETE FROM `+t.Name+` WHERE repo = ? AND number = ? AND `+same, unknown[i]...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
