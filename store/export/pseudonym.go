package export

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/dataset"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/tabular"
)

// mask replaces the accounts in exported rows, and all else that can be looked up on GitHub, with made-up names.
// They follow from a secret key.
type mask struct {
	key   []byte
	names map[string]string // by login in lower case
	own   map[string]bool   // the exported repositories, in lower case
	keep  keep
}

// keep says what a Mask lets through.
type keep struct {
	Texts bool
	IDs   bool // the names of repositories, numbers, ids and hashes
}

// newMask makes a mask for some accounts. A name follows from the account's id where that is known, and so
// outlasts a change of login.
func newMask(key string, accounts []model.Account, repos []string, keep keep) *mask {
	m := &mask{[]byte(key), map[string]string{}, map[string]bool{}, keep}
	for _, a := range accounts {
		login := strings.ToLower(a.Login)
		m.names[login] = m.madeUp("user", login)
		if a.ID != 0 {
			m.names[login] = m.madeUp("user", fmt.Sprint("#", a.ID))
		}
		if app, ok := strings.CutSuffix(login, "[bot]"); ok && m.names[app] == "" {
			m.names[app] = m.names[login]
		}
	}
	for _, repo := range repos {
		m.own[strings.ToLower(repo)] = true
	}
	return m
}

func (m *mask) digest(text string) []byte {
	mac := hmac.New(sha256.New, m.key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func (m *mask) madeUp(sort, of string) string { return fmt.Sprintf("%s_%.8x", sort, m.digest(sort+of)) }

// madeUpNumber has so few bits that JSON readers keep them all.
func (m *mask) madeUpNumber(sort string, of int64) int64 {
	return int64(binary.BigEndian.Uint64(m.digest(fmt.Sprint(sort, of))) >> 12)
}

func (m *mask) number(of int64) int64 {
	if m.keep.IDs {
		return of
	}
	return m.madeUpNumber("number", of)
}

func (m *mask) hash(of string) string {
	if m.keep.IDs {
		return of
	}
	return fmt.Sprintf("%.20x", m.digest("hash"+of))
}

// label masks a name that a project has chosen, such as that of a label, a branch or a file.
func (m *mask) label(name string) string {
	if m.keep.IDs || m.keep.Texts {
		return m.prose(name)
	}
	return m.madeUp("name", name)
}

var pointer = regexp.MustCompile(`https?://[^\s<>)\]]+|(?:[\w.-]+/[\w.-]+)?#\d+|\b[0-9a-f]{7,64}\b`)

// prose masks a text that is kept.
func (m *mask) prose(text string) string {
	if !m.keep.IDs {
		text = pointer.ReplaceAllString(text, "(link)")
	}
	return m.words(text)
}

func (m *mask) account(login string) string {
	login = strings.ToLower(login)
	if name, ok := m.names[login]; ok {
		return name
	}
	return m.madeUp("user", login)
}

// Repo masks the name of a repository. With IDs kept, an exported repository keeps its name, apart from any login in
// it. Any other repository may be somebody's fork, and always gets a made-up name.
func (m *mask) Repo(name string) string {
	if name := strings.ToLower(name); !m.own[name] || !m.keep.IDs {
		return m.madeUp("owner", path.Dir(name)) + "/" + m.madeUp("repo", name)
	}
	return m.words(name)
}

var (
	// address also takes the name before it, as in a commit's "Signed-off-by".
	address = regexp.MustCompile(`(?:[^:<>\n]{1,80} <)?[\pL\d.%+_\[\]-]+@[\pL\d-]+(?:\.[\pL\d-]+)*>?`)
	word    = regexp.MustCompile(`(?:@|github\.com/)?[A-Za-z\d]+(?:[-_]+[A-Za-z\d]+)*`)
	part    = regexp.MustCompile(`[A-Za-z\d]+`)
)

// words replaces the addresses, mentions and known logins in a text.
func (m *mask) words(text string) string {
	return word.ReplaceAllStringFunc(address.ReplaceAllString(text, " (address)"), func(found string) string {
		if end := strings.LastIndexAny(found, "@/") + 1; end > 0 {
			return found[:end] + m.account(found[end:])
		}
		return m.logins(found)
	})
}

// logins replaces those among the parts of a word such as fix-for-some-login, the longest first.
func (m *mask) logins(word string) string {
	const mostParts = 20 // A login has at most 39 characters.
	parts := part.FindAllStringIndex(word, -1)
	var out strings.Builder
	done := 0
	for i, first := range parts {
		for j := min(i+mostParts, len(parts)) - 1; j >= i && first[0] >= done; j-- {
			if name, ok := m.names[strings.ToLower(word[first[0]:parts[j][1]])]; ok {
				out.WriteString(word[done:first[0]] + name)
				done = parts[j][1]
			}
		}
	}
	return out.String() + word[done:]
}

// Row changes a row of a view in place, by the privacy of each column.
func (m *mask) Row(columns []dataset.Column, row []tabular.Value) {
	var kind model.Kind
	if i := slices.IndexFunc(columns, func(c dataset.Column) bool { return c.Name == "kind" }); i >= 0 {
		kind = model.Kind(tabular.Text(row[i]))
	}
	for i, column := range columns {
		if column.Privacy == dataset.Plain {
			continue
		}
		switch value := row[i].(type) {
		case string:
			row[i] = m.text(column.Privacy, kind, value)
			if row[i] == "" && value != "" {
				row[i] = nil
			}
		case int64:
			row[i] = m.integer(column.Privacy, value)
		default:
			row[i] = nil
		}
	}
}

func (m *mask) integer(privacy dataset.Privacy, value int64) tabular.Value {
	switch {
	case privacy == dataset.AccountID:
		return m.madeUpNumber("id", value)
	case privacy == dataset.Number:
		return m.number(value)
	case privacy == dataset.ID && m.keep.IDs:
		return value
	case privacy == dataset.ID:
		return m.madeUpNumber("item", value)
	}
	return nil
}

// text gives "" for what is left out.
func (m *mask) text(privacy dataset.Privacy, kind model.Kind, value string) string {
	switch privacy {
	case dataset.Hash:
		return m.hash(value)
	case dataset.Login:
		return m.account(value)
	case dataset.Logins:
		names := strings.Split(value, ",")
		for i, login := range names {
			names[i] = m.account(login)
		}
		slices.Sort(names) // The order of the logins would tell something of them.
		return strings.Join(names, ",")
	case dataset.RepoName:
		return m.Repo(value)
	case dataset.Key:
		return m.madeUp("key", value)
	case dataset.Subject:
		return m.subject(kind, value)
	case dataset.Name:
		return m.label(value)
	case dataset.Prose:
		if m.keep.Texts {
			return m.prose(value)
		}
	}
	return ""
}

func (m *mask) subject(kind model.Kind, value string) string {
	switch kind {
	case model.Assigned, model.Unassigned, model.ReviewRequested, model.ReviewRequestRemoved:
		return m.account(value)
	case model.CrossReferenced:
		ref, _ := model.ParseRef(value)
		return model.Ref{Repo: m.Repo(ref.Repo), Number: int(m.number(int64(ref.Number)))}.String()
	case model.Reviewed:
		return value
	case model.Committed, model.CommitCommented, model.MergedEvent, model.Referenced, model.ForcePushed,
		model.BaseForcePushed:
		return m.hash(value)
	case model.Labeled, model.Unlabeled, model.Milestoned, model.Demilestoned, model.BaseChanged, model.ReviewComment:
		return m.label(value)
	}
	return m.text(dataset.Prose, kind, value)
}
