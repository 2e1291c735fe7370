package revert

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// This file reads titles, messages and descriptions.

const (
	refPattern  = `(?:https?://[\w.:-]+/([\w.-]+/[\w.-]+)/pull/|([\w.-]+/[\w.-]+)?#)(\d{1,9})\b`
	hashPattern = `(?:https?://\S+/commits?/)?\x60?([0-9a-f]{7,64})\b\x60?`
	// prefixes are such as "[flutter roll] ", "ci: " and "Merged: ".
	prefixes = `^(?:\[[^\]]*\]\s*(?:- )?|[\w(), /.!-]{1,30}:\s+)*?`
)

var (
	reference   = regexp.MustCompile(refPattern)
	quotedTitle = regexp.MustCompile(`(?i)` + prefixes +
		`(partial(?:ly)? )?(reverts?|reapply|re-?land(?:s)?):? (?:of )?["“](.+?)(?:["”]([^"”]*)|…|\.\.\.)$`)
	colonTitle  = regexp.MustCompile(`(?i)^(revert|reland)(?:\([^)]*\))?!?: (.+)$`)
	numberTitle = regexp.MustCompile(`(?i)` + prefixes +
		`(partial(?:ly)? )?(reverts?|relands?) (?:of )?(?:PR |pull request )?(?:` + refPattern + `|(\d{2,9})$)`)
	hashTitle     = regexp.MustCompile(`(?i)` + prefixes + `(partial(?:ly)? )?revert (?:commit )?` + hashPattern)
	squashSuffix  = regexp.MustCompile(`\s*\(#(\d{1,9})\)$`)
	mergeHeadline = regexp.MustCompile(`^Merge (?:pull request )?` + refPattern)
	buttonBranch  = regexp.MustCompile(`^revert-(\d{1,9})-(.+)$`)

	buttonLine   = regexp.MustCompile(`^Reverts:? ` + refPattern + `\.?$`)
	botLine      = regexp.MustCompile(`^Reverted ` + refPattern + ` on behalf of `)
	sentenceHead = `(?i)(?:^(?:[-*] )?|[.!] )(?:this (?:PR |pull request |change |commit |patch )?(?:also )?)?`
	proseLine    = regexp.MustCompile(sentenceHead +
		`(partial(?:ly)? )?(?:fully |effectively )?(reverts?|relands?) (parts? of |some of )?(?:the changes ` +
		`(?:in|of|from) )?(?:PRs? ?|pull requests? )?((?:` + refPattern + `(?:,? and |, ?)?)+)`)
	hashLine = regexp.MustCompile(sentenceHead + `(partial(?:ly)? )?(reverts|is a reland of) (parts? ` +
		`of )?(?:commits? )?((?:` + hashPattern + `(?:,? and |, ?)?)+)(?: \(` + refPattern + `\))?`)
	anyHash = regexp.MustCompile(hashPattern)
	partly  = regexp.MustCompile(`(?i)\bpartial(ly)?\b`)

	// quoted is what a text quotes from elsewhere: changelogs, logs, and the description of what Flutter's bot reverts.
	quoted = regexp.MustCompile("(?s)```.*?(?:```|$)|<details.*(?:</details>|$)|<blockquote.*?(?:</blockquote>" +
		"|$)|<!-- start_revert_body -->.*|<!--.*?-->")
	markdownLink = regexp.MustCompile(`\[[^\]\n]*\]\((https?://[^)\s]+/(?:pull|commit)/\w+)\)`)
	bump         = regexp.MustCompile(`(?i)` + prefixes +
		`(?:bump|roll|manual roll|update dependency|upgrade) .*\b(?:from|to)\b`)
)

func speaksOfReverts(text string) bool {
	lower := strings.ToLower(text)
	return strings.Contains(lower, "revert") || strings.Contains(lower, "reland") ||
		strings.Contains(lower, "re-land") || strings.Contains(lower, "reapply")
}

// refIn reads a match of refPattern, given its three groups.
func refIn(groups []string, repo string) model.Ref {
	number, _ := strconv.Atoi(groups[2]) // The pattern allows at most nine digits.
	if named := groups[0] + groups[1]; named != "" {
		repo = named
	}
	return model.Ref{Repo: repo, Number: number}
}

// cutSquash takes off the "(#12)" that a squash merge adds to a title.
func cutSquash(title string) (string, int) {

	match := squashSuffix.FindStringSubmatch(title)
	if match == nil {
		return title, 0
	}
	number, _ := strconv.Atoi(match[1])
	return strings.TrimSuffix(title, match[0]), number
}

// readTitle reads a pull request's title or a commit's first line. Only the number inside the quotes is the target's.
func readTitle(title, repo string, evidence Evidence) []Pointer {
	title, _ = cutSquash(strings.TrimSpace(title))
	p := Pointer{Evidence: evidence}
	var verb string
	if m := quotedTitle.FindStringSubmatch(title); m != nil {
		verb, p.Title, p.Partial = m[2], m[3], m[1] != "" || partly.MatchString(m[4])
		p.Cut = !strings.ContainsAny(title[len(title)-len(m[4])-1:], `"`) &&
			(strings.HasSuffix(title, "…") || strings.HasSuffix(title, "..."))
	} else if m := numberTitle.FindStringSubmatch(title); m != nil {
		verb, p.Ref, p.Partial = m[2], refIn([]string{m[3], m[4], m[5] + m[6]}, repo), partly.MatchString(title)
	} else if m := hashTitle.FindStringSubmatch(title); m != nil {
		p.SHA, p.Partial = m[2], partly.MatchString(title)
	} else if m := colonTitle.FindStringSubmatch(title); m != nil {
		verb, p.Title = m[1], m[2]
	} else {
		return nil
	}
	p.Reland = strings.Contains(strings.ToLower(verb), "land")
	var number int
	p.Title, number = cutSquash(p.Title)
	if number != 0 {
		p.Ref, p.Sure = model.Ref{Repo: repo, Number: number}, true
	} else if m := mergeHeadline.FindStringSubmatch(p.Title); m != nil {
		p.Ref, p.Sure = refIn(m[1:], repo), true
	}
	if strings.EqualFold(verb, "reapply") {
		// This is git's word for reverting a revert. Like a reland, it names what comes back.
		p.Reland = true
	}
	return []Pointer{p}
}

// readText reads a description, or the rest of a commit's message.
func readText(text, repo string, inCommit bool) (pointers []Pointer) {
	if !speaksOfReverts(text) {
		return nil
	}
	text = markdownLink.ReplaceAllString(quoted.ReplaceAllString(text, ""), "$1")
	for line := range strings.Lines(strings.ReplaceAll(text, "reverts commit\n", "reverts commit ")) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, ">") && speaksOfReverts(line) {
			pointers = append(pointers, readLine(line, repo, inCommit)...)
		}
	}
	return pointers
}

func readLine(line, repo string, inCommit bool) (pointers []Pointer) {
	if m := buttonLine.FindStringSubmatch(line); m != nil {
		return []Pointer{{Evidence: Button, Ref: refIn(m[1:], repo), Sure: true}}
	}
	if m := botLine.FindStringSubmatch(line); m != nil {
		return []Pointer{{Evidence: Bot, Ref: refIn(m[1:], repo), Sure: true}}
	}
	if m := proseLine.FindStringSubmatch(line); m != nil {
		for _, ref := range reference.FindAllStringSubmatch(m[4], -1) {
			pointers = append(pointers, Pointer{
				Evidence: Prose, Ref: refIn(ref[1:], repo), Partial: m[1]+m[3] != "" || partly.MatchString(line),
				Reland: strings.Contains(strings.ToLower(m[2]), "land"),
			})
		}
	}
	if m := hashLine.FindStringSubmatch(line); m != nil {
		evidence := Prose
		if inCommit {
			evidence = Message
		}
		for _, hash := range anyHash.FindAllStringSubmatch(m[4], -1) {
			pointers = append(pointers, Pointer{
				Evidence: evidence, SHA: hash[1], Partial: m[1]+m[3] != "", Reland: strings.Contains(m[2], "land"),
			})
		}
		// "This reverts commit abc (#12)" says where to find a commit that may have been rebased since.
		if m[8] != "" && len(pointers) == 1 {
			pointers[0].Ref = refIn(m[6:], repo)
		}
	}
	return pointers
}
