// Package dataset declares each kind of data once: its tables, how it passes through a merge of archives and through
// forget, and the type, the privacy and the meaning of each column of its views. Saving, renaming, forgetting, merging,
// exports and the manual's page on the schema all go by these declarations.
package dataset

import (
	"context"
	"slices"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
)

//go:generate go test -run TestTheManualHasThePage -update

// All lists the datasets, in the order of the manual.
var All = []Dataset{
	pulls, timeline, history, checks, attachments, patches, branches, pushes, branchRules, reverts, issues,
	backports, approvals, metrics, rules, news, archive, ledger,
}

// Dataset is one kind of data. What its tables hold of a pull request's record is merged and forgotten with that
// record, by package merge. For anything else it has functions of its own, each of which may be nil.
type Dataset struct {
	Title  string
	Tables []Table
	Views  []View

	// CopyPull merges in what another archive has of a pull request.
	// It reports whether that can change what is derived.
	CopyPull func(to, from *db.Conn, ours, theirs model.Ref) (derive bool, err error)
	// CopyRepo merges in what another archive has of a repository besides its pull requests.
	CopyRepo func(to, from *db.Conn, ours, theirs string) error
	// CopyShared merges in what belongs to no repository. It runs last, and makes its own transactions.
	CopyShared func(ctx context.Context, to, from *db.Conn) error

	// ForgetPull and ForgetRepo count the texts that the tombstones cover. Only with really do they remove them.
	ForgetPull func(c *db.Conn, repo model.Repo, number int, t *model.Tombstones, really bool) (texts int, err error)
	ForgetRepo func(c *db.Conn, named *model.Record, t *model.Tombstones, really bool) (texts int, err error)

	// MoreAccounts is a query for the logins and the ids that no column of a view has with an id beside it.
	MoreAccounts string
}

// Owner says what the rows of a table belong to. They follow it through a rename, and go when it is forgotten.
type Owner int

// The owners.
const (
	OfPull    Owner = iota + 1 // by the columns repo and number
	OfRepo                     // by the column repo
	OfArchive                  // neither a rename nor a removal goes through it
)

// Table is one table of a dataset.
type Table struct {
	Name string
	Of   Owner
	// Load and Write are set if the table holds a list of the record. Only Load is if other code writes it.
	Load  func(c *db.Conn, into *model.Record) error
	Write func(c *db.Conn, old, r *model.Record) error
	// Around is set if its rows bear on what is derived from a record, and which of them do depends on that record.
	Around func(c *db.Conn, into *model.Record) error
	// Holds and Derive are set if its rows are derived. Holds reports whether Derive would change nothing.
	Holds  func(c *db.Conn, f *derive.Facts) bool
	Derive func(c *db.Conn, f *derive.Facts) error

	// The ledger covers every column but the Unsealed ones, which check has another way to test. Notes say when and how
	// a pull request was read. They change with every read, so they get a checksum and no part in its digest.
	// Both have names with spaces between, or are Every.
	Unsealed, Notes string
	// Borrows is an expression for what a row keeps in another table.
	Borrows string
	// ByRepo has a table of pull requests sealed with their repository, since it says nothing about them.
	ByRepo bool
	// ShownBy is a query for the pull requests, besides its own, whose rows in the views depend on the row ROW.
	ShownBy string
}

// Every stands for all columns of a table.
const Every = "*"

func (t Table) withNotes(columns string) Table {
	t.Notes = columns
	return t
}

// Tables lists the tables of all datasets.
var Tables = allTables()

func allTables() (tables []Table) {
	for _, d := range All {
		tables = append(tables, d.Tables...)
	}
	return tables
}

// TablesOf names the tables whose rows belong to some owners.
func TablesOf(owners ...Owner) (names []string) {
	for _, t := range Tables {
		if slices.Contains(owners, t.Of) {
			names = append(names, t.Name)
		}
	}
	return names
}

// LoadAround gives a whole record what the repository's own data says about it.
func LoadAround(c *db.Conn, r *model.Record) error {
	for _, t := range Tables {
		if t.Around == nil {
			continue
		}
		if err := t.Around(c, r); err != nil {
			return err
		}
	}
	return nil
}

// ForgetPull asks every dataset.
func ForgetPull(c *db.Conn, repo model.Repo, number int, t *model.Tombstones, really bool) (texts int, err error) {
	for _, d := range All {
		if d.ForgetPull == nil {
			continue
		}
		count, err := d.ForgetPull(c, repo, number, t, really)
		if err != nil {
			return 0, err
		}
		texts += count
	}
	return texts, nil
}

// ForgetRepo asks every dataset. The record needs only the repository's names.
func ForgetRepo(c *db.Conn, named *model.Record, t *model.Tombstones, really bool) (texts int, err error) {
	for _, d := range All {
		if d.ForgetRepo == nil {
			continue
		}
		count, err := d.ForgetRepo(c, named, t, really)
		if err != nil {
			return 0, err
		}
		texts += count
	}
	return texts, nil
}
