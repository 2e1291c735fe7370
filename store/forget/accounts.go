package forget

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// findAccount finds an account by its login, or by login~id, also if GitHub has deleted it since.
func findAccount(c *db.Conn, name string) (model.Account, error) {
	login, id, _ := strings.Cut(name, "~")
	accounts, err := db.All(c, `
		SELECT min(login), id FROM (
			SELECT actor AS login, coalesce(actor_id, 0) AS id FROM _items WHERE actor = ?1
			UNION SELECT author, coalesce(author_id, 0) FROM _pulls WHERE author = ?1
			UNION SELECT author, coalesce(author_id, 0) FROM _issues WHERE author = ?1
			UNION SELECT actor, coalesce(actor_id, 0) FROM _pushes WHERE actor = ?1
			UNION SELECT former_actor ->> 'login', coalesce(former_actor ->> 'id', 0) FROM _items
			WHERE former_actor ->> 'login' = ?1 COLLATE NOCASE
			UNION SELECT former_author ->> 'login', coalesce(former_author ->> 'id', 0) FROM _pulls
			WHERE former_author ->> 'login' = ?1 COLLATE NOCASE)
		WHERE ?2 IN (?1, ?1 || '~' || id) GROUP BY id ORDER BY id DESC`,
		db.Args{login, name}, func(a *model.Account) db.Args { return db.Args{&a.Login, &a.ID} })
	switch {
	case err != nil:
		return model.Account{}, err
	case len(accounts) == 0:
		return model.Account{},
			fmt.Errorf("the account %s is %w. Check the spelling; an app's login ends in [bot]", name, db.ErrNotFound)
	case len(accounts) == 1 || id != "" || accounts[1].ID == 0:
		return accounts[0], nil
	}
	var names []string
	for _, a := range slices.DeleteFunc(accounts, func(a model.Account) bool { return a.ID == 0 }) {
		names = append(names, fmt.Sprintf("%s~%d", a.Login, a.ID))
	}
	return model.Account{}, fmt.Errorf("several accounts have had the login %s, so nothing was removed. "+
		"Give one of %s; the number is actor_id in the views", login, strings.Join(names, ", "))
}

func planAccount(c *db.Conn, name string) (Plan, error) {
	account, err := findAccount(c, name)
	if err != nil {
		return Plan{}, err
	}
	const isAuthor = `coalesce(
		coalesce(author_id, former_author ->> 'id') = nullif(?2, 0),
		coalesce(author, former_author ->> 'login') = ?1 COLLATE NOCASE)`
	affected, err := db.Refs(c, `
		SELECT repo, number FROM _pulls WHERE `+isAuthor+`
		UNION SELECT repo, number FROM _items
		WHERE coalesce(actor, former_actor ->> 'login') = ?1 COLLATE NOCASE
		   OR coalesce(actor_id, former_actor ->> 'id') = ?2`,
		account.Login, account.ID)
	return Plan{Tombstones: []model.Tombstone{{Account: account}}, Affected: affected}, err
}
