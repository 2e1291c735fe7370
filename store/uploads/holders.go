package uploads

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Holders counts the texts that name each stored file, in order to tell when a removal takes the last of them.
type Holders map[string]int

// Release notes that a text no longer names an upload, and reports whether its bytes are then left without a text.
// The text's row must still be in the table.
func (h Holders) Release(c *db.Conn, a model.Attachment) (last bool, err error) {
	var hash string
	if err := c.Get(`SELECT sha256 FROM _uploads WHERE address = ?`,
		db.Args{a.Address}, db.Optional(&hash)); err != nil || hash == "" {
		return false, err
	}
	count, counted := h[hash]
	if !counted {
		err = c.Get(`SELECT count(*) FROM _uploads CROSS JOIN _attachments USING (address) WHERE sha256 = ?`,
			db.Args{hash}, &count)
	}
	h[hash] = count - 1
	return count == 1, err
}
