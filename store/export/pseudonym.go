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

	"github.com/prarchive/prarchive/store/model"
)

// mask changes rows for publishing.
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

// newMask makes a Mask for some accounts. A name follows from the account's id where that is known, and so outlasts a change of login.
func newMask(key string, accounts []model.Account, repos []string, keep keep) *mask {
	m := &mask{[]byte(key), map[string]string{}, map[string]bool{}, keep}
	for _, a := range accounts {
		login := strings.ToLower(a.Login)
		if m.names[login] = m.madeUp("user", login); a.ID != 0 {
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

// Repo can keep an exported repository's name, but for any login in it. Any other may be somebody's fork, and always gets a made-up name.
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

// These say what becomes of a column that holds text, by its name. One that is in no list is emptied.
var (
	// The first are prarchive's own words, and times.
	kept = strings.Fields(`kind state submitted_state action how verdict bearing association reason outcome evidence extent change sources reaction
		checks_state checks_at_merge landed_how content_type command version via until status omitted visibility`)
	accounts   = strings.Fields(`author actor committer editor assignee reviewer approver merged_by landed_by requested_by started_by ended_by waiting_on member owner`)
	accountIDs = strings.Fields(`author_id actor_id committer_id editor_id assignee_id reviewer_id approver_id merged_by_id`)
	repos      = strings.Fields(`repo head_repo issue_repo reverted_repo`)
	labels     = strings.Fields(`label milestone base_ref branch path old_path name app workflow checks_not_passed team released_in`)
	texts      = strings.Fields(`title body message diff_hunk head_ref patch interdiff`)
)

// Row changes a row of a view in place.
func (m *mask) Row(columns []string, row []any) {
	var kind model.Kind
	if i := slices.Index(columns, "kind"); i >= 0 {
		name, _ := row[i].(string)
		kind = model.Kind(name)
	}
	for i, column := range columns {
		switch value := row[i].(type) {
		case string:
			if row[i] = m.text(column, kind, value); row[i] == "" && value != "" {
				row[i] = nil
			}
		case int64:
			switch {
			case slices.Contains(accountIDs, column):
				row[i] = m.madeUpNumber("id", value)
			case column == "number" || strings.HasSuffix(column, "_number"):
				row[i] = m.number(value)
			case (column == "id" || strings.HasSuffix(column, "_id")) && !m.keep.IDs:
				row[i] = m.madeUpNumber("item", value)
			}
		}
	}
}

func (m *mask) text(column string, kind model.Kind, value string) string {
	switch is := func(list []string) bool { return slices.Contains(list, column) }; {
	case is(kept) || strings.HasSuffix(column, "_at") || strings.HasSuffix(column, "_type"):
		return value
	case column == "sha" || strings.HasSuffix(column, "_sha"):
		return m.hash(value)
	case is(accounts):
		return m.account(value)
	case column == "approvers" || column == "approved_by":
		names := strings.Split(value, ",")
		for i, login := range names {
			names[i] = m.account(login)
		}
		slices.Sort(names) // The order of the logins would tell something of them.
		return strings.Join(names, ",")
	case is(repos):
		return m.Repo(value)
	case column == "key":
		return m.madeUp("key", value)
	case column == "subject":
		return m.subject(kind, value)
	case is(labels):
		return m.label(value)
	case is(texts) && m.keep.Texts:
		return m.prose(value)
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
	case model.Committed, model.CommitCommented, model.MergedEvent, model.Referenced, model.ForcePushed, model.BaseForcePushed:
		return m.hash(value)
	case model.Labeled, model.Unlabeled, model.Milestoned, model.Demilestoned, model.BaseChanged, model.ReviewComment:
		return m.label(value)
	}
	return m.text("title", kind, value)
}
