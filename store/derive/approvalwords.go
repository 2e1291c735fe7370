package derive

import (
	"crypto/sha1"
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/prarchive/prarchive/store/model"
)

// act is what a statement does.
type act int

const (
	approves  act = iota + 1
	withdraws     // all of the writer's own approvals
	cancels       // a command, whoever gave it
	offers        // lets the author approve in the writer's name, as r=me does
	delegates     // lets the author give the command
	concept       // an ACK of the idea, and not of the code
	speaks        // an ACK beside one of the heads, which the writer is not giving
)

// statement is one thing that a text says about approving.
type statement struct {
	act     act
	how     ApprovalKind
	command command
	sha     string
	unknown bool   // it names a commit that the pull request is not known to have had
	names   string // those in whose name a command approves, in lower case, with commas between
}

// keyWords has a word of each command, and the flavours of ACK that need no capitals.
var keyWords = strings.Fields("lgtm approve approval bors maintainer r ack reack nack renack unack utack reutack " +
	"tack retack crack recrack")

// mayMatter spares most texts and most lines from the patterns, which are slow.
func mayMatter(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r)
	}) {
		isKey := func(key string) bool { return len(key) == len(word) && strings.EqualFold(key, word) }
		if strings.HasSuffix(word, "ACK") || slices.ContainsFunc(keyWords, isKey) {
			return true
		}
	}
	return false
}

// reader reads the texts of one pull request.
type reader struct {
	rules model.RepoRules
	heads Heads
}

// SpeaksOfApproving gives a test of whether a text of a record gives, passes on or withdraws an approval.
func SpeaksOfApproving(r *model.Record) func(text string) bool {
	words := reader{r.Rules, HeadsOf(r)}
	return func(text string) bool {
		return slices.ContainsFunc(words.read(text),
			func(s statement) bool { return s.act != concept && s.act != speaks })
	}
}

// read gives the statements of a text, in order.
func (r reader) read(text string) (all []statement) {
	hasRules := len(r.rules.ApprovalPatterns)+len(r.rules.WithdrawalPatterns) > 0
	if !hasRules && !mayMatter(text) {
		return nil
	}
	lines := strings.FieldsFunc(Said(text), func(c rune) bool { return c == '\n' || c == '\r' })
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if !hasRules && !mayMatter(line) {
			continue
		}
		var following phrase
		if i+1 < len(lines) {
			if next := sentencesOf(lines[i+1]); len(next) > 0 {
				following = next[0][0].words
			}
		}
		said := len(all)
		for _, m := range mentionsIn(line, following) {
			m.alone = strings.EqualFold(strings.Trim(text, " \r\n.!"), m.text)
			if s := r.readMention(m); s.act != 0 {
				all = append(all, s)
			}
		}
		hasACK := slices.ContainsFunc(all[said:], func(s statement) bool { return s.how == ByACK })
		if s, ok := r.readLine(line); ok && (!hasACK || s.act != approves) {
			// A cancelling command means what its bot takes it to mean, and not what its words would.
			if s.act == cancels || s.act == withdraws {
				all = all[:said]
			}
			all = append(all, s)
		}
	}
	return all
}

func (r reader) readLine(line string) (statement, bool) {
	matches := func(pattern *regexp.Regexp) bool { return line != "" && pattern.MatchString(line) }
	s, hash, ok := commandIn(line)
	switch {
	case s.act != cancels && slices.ContainsFunc(r.rules.WithdrawalPatterns, matches):
		return statement{act: withdraws}, true
	case hash != "":
		return r.naming(s, hash), true
	case ok && s.act != offers || !slices.ContainsFunc(r.rules.ApprovalPatterns, matches):
		return s, ok
	}
	return statement{act: approves, how: ByRule, sha: r.knownHash(anyHash.FindAllString(line, -1))}, true
}

var anyHash = regexp.MustCompile(`\b[0-9a-f]{6,64}\b`)

func (r reader) readMention(m mention) statement {
	starts, direct := m.hashes()
	known := r.knownHash(starts)
	switch {
	case m.withdraws():
		return statement{act: withdraws}
	case !m.given():
	case !m.ofCode():
		return statement{act: concept}
	// A word such as "decade" is made of the same letters as a hash.
	case direct && len(starts) > 0 && (r.heads.Whole(starts[0]) != "" ||
		len(starts[0]) > 6 && strings.ContainsAny(starts[0], "0123456789")):
		return r.naming(statement{act: approves, how: ByACK}, starts[0])
	case known != "" && strings.HasSuffix(m.text, "ACK") && (len(m.after) > 0 || m.later.first(2).hasWord(starts...) ||
		m.standsAlone()):
		return statement{act: approves, how: ByACK, sha: known}
	case m.standsAlone():
		return statement{act: approves, how: ByWord}
	}
	if !m.isNACK() && strings.HasSuffix(m.text, "ACK") && r.knownHash(texts(slices.Concat(m.after, m.later))) != "" {
		return statement{act: speaks}
	}
	return statement{}
}

// naming makes a hash whole. A short one that is not known stays out, since all hashes in the archive are whole.
func (r reader) naming(s statement, start string) statement {
	s.sha = r.heads.Whole(start)
	if s.sha == "" && (len(start) == 2*sha1.Size || len(start) == 2*sha256.Size) {
		s.sha = start
	}
	s.unknown = s.sha == ""
	return s
}

// knownHash finds the first of the pull request's own commits that some words name.
func (r reader) knownHash(words []string) string {
	for _, start := range words {
		if sha := r.heads.Whole(start); sha != "" && len(start) >= 6 {
			return sha
		}
	}
	return ""
}
