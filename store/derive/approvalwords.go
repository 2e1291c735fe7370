package derive

import (
	"crypto/sha1"
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// statement is one thing that a text says about approving.
type statement struct {
	how        ApprovalKind // "" if it withdraws
	sha        string
	unknown    bool // it names a commit that the pull request is not known to have had
	cancelsBot bool // it tells a bot to stop, whoever had told it to go ahead
}

const (
	hash = `([0-9a-f]{6,64})(?:\b|_)`
	bors = `@?bors:? +(?:\w+=\w+ +)*`
)

var (
	approves = regexp.MustCompile(`(?i)^(?:/lgtm|/approve(?: no-issue)?|maintainer merge)[.!]?$|^` + bors +
		`(?:r\+|r=\S+|merge)(?:$| +(?:` + hash + `)?)`)
	cancels = regexp.MustCompile(`(?i)^(?:/(?:lgtm|approve) +cancel|/remove-(?:lgtm|approve)|r-|maintainer merge ` +
		`cancel)$|^` + bors + `(?:r-|merge-|cancel)(?:$| )`)

	// ack matches ACK in all its flavours, such as utACK and re-ACK, with the word before it.
	ack = regexp.MustCompile(`(?:([\pL']+)[ *_-]+)?(?:\b|_)([A-Z]?[a-z]+ACK|(?i:(?:re)?(?:ut|t|cr|n)?ack))(?:\b|_)`)
	// notOfCode are the flavours that say nothing of the code, or stop short of approving it.
	notOfCode = strings.Fields("c concept conceptual approach almost")
	// spokenOf are the words before an ACK or a NACK that is only talked about.
	spokenOf = strings.Fields("a an the that this my your his her their 's no not cannot can't won't don't didn't " +
		"will would to you please retracted stale previous")

	nextHash = regexp.MustCompile(
		`^[\s:,*_\x60(\[<-]*(?:(?:commit|of|for|on|at) )*[\x60\[]?(?:https?://\S+/(?:commits?|changes|files)/)?` + hash)
	anyHash  = regexp.MustCompile(`\b` + hash)
	sentence = regexp.MustCompile(`^.*?(?:[.!?;](?:\s|$)|\n|$)`)
)

// reach is how many bytes after an ACK its hash is looked for.
const reach = 300

// keyWords has a word of each command, and the flavours of ACK that need no capitals.
var keyWords = strings.Fields(
	"lgtm approve bors maintainer r ack reack nack renack utack reutack tack retack crack recrack")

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

// read gives the statements of a text, in order.
func (f *finder) read(text string) (all []statement) {
	hasRules := len(f.rules.ApprovalPatterns)+len(f.rules.WithdrawalPatterns) > 0
	if !hasRules && !mayMatter(text) {
		return nil
	}
	said, end := Said(text), 0
	for line := range strings.Lines(said) {
		start := end
		end += len(line)
		if !hasRules && !mayMatter(line) {
			continue
		}
		var own []statement
		for _, at := range ack.FindAllStringSubmatchIndex(line, -1) {
			before, word := line[max(at[2], 0):max(at[3], 0)], line[at[4]:at[5]]
			if s, ok := f.readACK(before, word, said[start+at[1]:min(start+at[1]+reach, len(said))]); ok {
				own = append(own, s)
			}
		}
		if s, ok := f.readLine(strings.TrimSpace(line)); ok && (len(own) == 0 || s.how == "") {
			own = append(own, s)
		}
		all = append(all, own...)
	}
	return all
}

func (f *finder) readLine(line string) (statement, bool) {
	matches := func(pattern *regexp.Regexp) bool { return line != "" && pattern.MatchString(line) }
	switch command := approves.FindStringSubmatch(line); {
	case cancels.MatchString(line):
		return statement{cancelsBot: true}, true
	case slices.ContainsFunc(f.rules.WithdrawalPatterns, matches):
		return statement{}, true
	case command != nil && command[1] != "":
		return f.naming(ByCommand, command[1]), true
	case command != nil:
		return statement{how: ByCommand}, true
	case slices.ContainsFunc(f.rules.ApprovalPatterns, matches):
		return statement{how: ByRule, sha: f.knownHash(line)}, true
	}
	return statement{}, false
}

func (f *finder) readACK(before, word, after string) (statement, bool) {
	before, flavour := strings.ToLower(before), strings.TrimSuffix(strings.ToLower(word), "ack")
	switch {
	case slices.Contains(spokenOf, before) || strings.HasSuffix(before, "'s"):
		return statement{}, false
	case flavour == "n" || strings.HasSuffix(word, "NACK"):
		return statement{}, true
	case slices.Contains(notOfCode, before) || slices.Contains(notOfCode, strings.TrimPrefix(flavour, "re")):
		return statement{}, false
	}
	// A word such as "decade" is made of the same letters as a hash.
	match := nextHash.FindStringSubmatch(after)
	if match != nil &&
		(f.heads.Whole(match[1]) != "" || len(match[1]) > 6 && strings.ContainsAny(match[1], "0123456789")) {
		return f.naming(ByACK, match[1]), true
	}
	sha := f.knownHash(sentence.FindString(after))
	return statement{how: ByACK, sha: sha}, sha != "" && strings.HasSuffix(word, "ACK")
}

// naming makes a hash whole. A short one that is not known stays out, since all hashes in the archive are whole.
func (f *finder) naming(how ApprovalKind, start string) statement {
	sha := f.heads.Whole(start)
	if sha == "" && (len(start) == 2*sha1.Size || len(start) == 2*sha256.Size) {
		sha = start
	}
	return statement{how: how, sha: sha, unknown: sha == ""}
}

// knownHash finds the first of the pull request's own commits that some words name.
func (f *finder) knownHash(words string) string {
	for _, start := range anyHash.FindAllString(words, -1) {
		if sha := f.heads.Whole(strings.TrimSuffix(start, "_")); sha != "" {
			return sha
		}
	}
	return ""
}
