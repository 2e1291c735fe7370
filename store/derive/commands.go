package derive

import (
	"regexp"
	"strings"
)

// command names what a bot is told, since each is cancelled by itself.
type command string

const (
	prowLGTM    command = "lgtm"
	prowApprove command = "approve"
	borsMerge   command = "bors"
	reviewable  command = "reviewable"
)

// Rust's bors finds its name anywhere in a line. The others read only the start of one.
const (
	borsName = `(?:^bors|(?:^|\s)@bors(?:-\w+)?):? +(?:(?:\w+=\S+|rollup|retry) +)*?`
	wordEnd  = `[.!,]?(?:\s|$)`
)

// commands lists each bot's words, and what they state. The first that matches a line counts.
// A pattern's group "hash" is a commit, and "names" are the accounts in whose name it approves.
var commands = []struct {
	pattern *regexp.Regexp
	states  statement
}{
	{anyCase(`^/(?:lgtm +cancel|remove-lgtm)$`), statement{act: cancels, command: prowLGTM}},
	{anyCase(`^/(?:approve +cancel|remove-approve)$`), statement{act: withdraws}},
	{anyCase(`^(?:r-|maintainer merge cancel)$|` + borsName + `(?:r-|merge-|cancel|d-|delegate-)` + wordEnd),
		statement{act: cancels, command: borsMerge}},
	{anyCase(`reviewable\.io/lgtm_cancel\.png`), statement{act: withdraws}},
	{anyCase(`^/lgtm(?: +no-issue)?[.!]?$`), byCommand(prowLGTM)},
	{anyCase(`^/approve(?: +no-issue)?[.!]?$`), byCommand(prowApprove)},
	{anyCase(`^maintainer merge[.!]?$`), byCommand(borsMerge)},
	{anyCase(borsName + `(?:r\+|merge|(?:r|merge)=(?P<names>[@\w,-]+))(?: +(?P<hash>[0-9a-f]{6,64}))?` + wordEnd),
		byCommand(borsMerge)},
	{anyCase(borsName + `(?:d|delegate)(?:\+|=\S+)` + wordEnd), statement{act: delegates}},
	{anyCase(`(?:<img [^>]*src=["']?|!\[[^\]]*\]\()https://reviewable\.io/lgtm(?:_strong)?\.png`),
		byCommand(reviewable)},
}

func anyCase(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }

func byCommand(c command) statement { return statement{act: approves, how: ByCommand, command: c} }

// offer matches r=me, which no bot reads, unless it is refused or asked for.
var (
	offer        = regexp.MustCompile(`(?i)\br=me\b`)
	refusedOffer = regexp.MustCompile(`(?i)(?:\bnot|\bno|n't|\bcannot)(?: \w+)? r=me\b|\br=me *\?`)
)

// commandIn gives what a line tells a bot, and the start of the hash that it names.
func commandIn(line string) (s statement, hash string, ok bool) {
	for _, c := range commands {
		match := c.pattern.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		s = c.states
		if i := c.pattern.SubexpIndex("names"); i > 0 {
			s.names = strings.ToLower(strings.ReplaceAll(match[i], "@", ""))
			hash = match[c.pattern.SubexpIndex("hash")]
		}
		return s, hash, true
	}
	return statement{act: offers}, "", offer.MatchString(line) && !refusedOffer.MatchString(line)
}
