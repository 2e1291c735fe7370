package read

import (
	"cmp"
	"errors"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// Identities gives the archive's secret for making pseudonyms, and every account that it knows of.
// An account comes once for each login that it has had. Its ID is 0 where that is not known.
func (x *Extract) Identities() (key string, accounts []model.Account, err error) {
	if key, err = x.conn.Setting("pseudonym key"); err != nil || key == "" {
		return "", nil, cmp.Or(err, errors.New("the archive has lost its key for pseudonyms. Give one with --key-file"))
	}
	accounts, err = db.All(x.conn, `
		WITH known (login, id) AS (`+dataset.Accounts()+`)
		SELECT login, coalesce(id, 0) FROM known WHERE login <> '' ORDER BY 2, 1`,
		nil, func(a *model.Account) db.Args { return db.Args{&a.Login, &a.ID} })
	return key, accounts, err
}
