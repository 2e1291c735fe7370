package derive

import (
	"regexp"
	"slices"
	"strings"
)

// The grammar of an ACK, by the classes of words in clauses.go. Its examples are in ackwords_test.go.
//
//	approval    = [opening] {quality} ACK ([aside] hash | end)
//	opening     = "I" | "this is an" | "here is my" | a statement, such as "looks good to me" or "tested and"
//	aside       = words with no subject, verb or condition, such as "mod nits"
//	withdrawal  = NACK that is not denied, supposed or another's | "I cannot ACK" | retraction and "my ACK"
//
// An ACK is not given in a question, under a condition, in quotation marks, after a report such as "he said:", or as
// a part of a term such as SYN-ACK.

var (
	ackWord      = regexp.MustCompile(`^(?:[A-Z]?[a-z]+ACK|(?i:(?:re)?(?:ut|t|cr|n|un)?ack))$`)
	isHash       = regexp.MustCompile(`^(?:https?://\S+/(?:commits?|changes|files)/)?([0-9a-f]{6,64})[.,]?$`)
	abbreviation = regexp.MustCompile(`^[A-Z]{2,4}$`)
	// notOfCode are the flavours that say nothing of the code, or stop short of approving it.
	notOfCode = strings.Fields("c concept conceptual approach almost")
	// orders are what a reviewer tells an author to do.
	orders = strings.Fields("fix address squash rebase drop add rename change update")
	// approvalNames are what people call their own approval when they take it back.
	approvalNames = strings.Fields("approval lgtm r+")
)

// span is how many words on each side of an ACK are read with it.
const span = 24

// mention is one ACK or NACK, with the words around it.
type mention struct {
	word
	earlier phrase // the clauses before its own, in its sentence
	before  phrase
	after   phrase // the rest of its clause
	later   phrase // the rest of its sentence
	next    phrase // the start of what follows its sentence
	asked   bool
	alone   bool // it is all of its text
}

// mentionsIn finds the ACKs of a line, and the other names of an approval. Following is the start of the next line.
func mentionsIn(line string, following phrase) (all []mention) {
	sentences := sentencesOf(line)
	for n, s := range sentences {
		var words phrase
		for _, c := range s {
			words = append(words, c.words...)
		}
		next := following
		if n+1 < len(sentences) {
			next = sentences[n+1][0].words
		}
		start := 0
		for _, c := range s {
			end := start + len(c.words)
			for i := start; i < end; i++ {
				if ackWord.MatchString(words[i].text) || slices.Contains(approvalNames, words[i].lower) {
					all = append(all, mention{
						word: words[i], earlier: words[:start].last(span), before: words[start:i].last(span),
						after: words[i+1 : end].first(span), later: words[end:].first(span), next: next.first(span),
						asked: strings.Contains(c.end, "?"),
					})
				}
			}
			start = end
		}
	}
	return all
}

func (m mention) flavour() string {
	return strings.TrimPrefix(strings.TrimSuffix(m.lower, "ack"), "re")
}

func (m mention) isNACK() bool { return m.flavour() == "n" || strings.HasSuffix(m.text, "NACK") }

// inTerm reports whether the mention makes one term with an abbreviation, as in SYN-ACK or TCP ACK.
func (m mention) inTerm() bool {
	before := m.before.last(1)
	return m.flavour() != "n" && len(before) == 1 && abbreviation.MatchString(before[0].text) &&
		!before.hasWord("re", "ut", "cr", "ok", "lgtm", "ci", "gui") && (m.joined || len(m.after) == 0 ||
		!isHash.MatchString(m.after[0].text))
}

// supposed reports whether the mention is not the writer's own word of what is so.
func (m mention) supposed() bool {
	return m.asked || m.quoted || m.inTerm() || m.earlier.startsWith(condition) || m.before.has(condition) ||
		len(m.before) == 0 && m.earlier.last(1).has(report)
}

// withdraws errs towards yes, since an approval that is wrongly left standing is the worse mistake.
func (m mention) withdraws() bool {
	lead, _ := m.before.governor()
	mine := lead.last(1).has(own)
	takenBack := m.speaksOfTakingBack()
	switch {
	case m.flavour() == "un" || m.joined && m.before.last(1).hasWord("un"):
		return true
	case m.isNACK():
		theirs := lead.last(1).has(pointer) && !lead.last(1).hasWord("a", "this", "that's", "it's", "here's")
		return !m.supposed() && !theirs && !takenBack && !m.before.has(denial) &&
			!m.before.last(3).hasWord("would", "might", "could", "may")
	case m.supposed():
		return false
	case takenBack:
		return !m.before.has(denial) && (mine || m.before.has(speaker) && !lead.last(1).hasWord("your", "his", "her") ||
			len(lead) == 0 && m.after.has(retraction) || lead.last(1).has(retraction))
	case mine:
		return m.after.has(denial) || m.after.hasWord("premature", "mistake", "wrong")
	}
	return m.before.hasWord("can't", "cannot", "longer", "won't") && !m.before.has(pointer)
}

func (m mention) speaksOfTakingBack() bool {
	return m.before.has(retraction) || m.after.has(retraction) || m.before.hasWord("back") ||
		m.after.first(1).hasWord("back")
}

// given reports whether the words before an ACK let it be the writer's approval.
func (m mention) given() bool {
	if m.supposed() || m.isNACK() || !ackWord.MatchString(m.text) {
		return false
	}
	lead, _ := m.before.governor()
	governor := lead.last(1)
	switch {
	case len(lead) == 0:
		return true
	// "Fix that and ACK" sets a condition.
	case governor.hasWord("and", "then") && (lead.first(1).hasWord(orders...) ||
		m.earlier.first(1).hasWord(orders...)):
		return false
	case governor.hasWord("but", "so", "thus", "therefore", "hence"):
		return !lead.has(unreal) || governor.hasWord("but")
	case lead.has(unreal, denial):
		return false
	case governor.has(speaker):
		return !lead.last(2).has(verb, report)
	case governor.has(object, joint):
		return !lead.hasWord("to") || governor.hasWord("me") || lead.hasWord("me")
	}
	// "This is an ACK", "here is my ACK" and "you have my ACK" give one.
	opening := lead.last(3)
	return governor.hasWord("a", "an", "my") && (opening.hasWord("that's", "it's", "here's") ||
		opening.hasWord("this", "that", "here") && opening.hasWord("is") ||
		governor.has(own) && opening.hasWord("have"))
}

func (m mention) ofCode() bool {
	return !slices.Contains(notOfCode, m.flavour()) && !m.before.last(1).hasWord(notOfCode...)
}

// hashes lists the words that could be the ACK's hash, and reports whether the first stands right after it.
func (m mention) hashes() (starts []string, direct bool) {
	rest := slices.Concat(m.after, m.later)
	if len(rest) == 0 && isHash.MatchString(strings.Join(texts(m.next.first(1)), "")) && len(m.next) == 1 {
		rest = m.next
	}
	direct = true
	for i, w := range rest {
		match := isHash.FindStringSubmatch(w.text)
		switch {
		case match != nil && rest[i+1:].startsWithCondition():
			return nil, false
		case match != nil:
			starts = append(starts, match[1])
		case len(starts) > 0:
		case w.class == speaker || w.class == verb || w.class == unreal || w.class == condition || w.class == report ||
			w.lower == "since":
			return nil, false
		case w.class != link && w.lower != "commit":
			direct = false
		}
	}
	return starts, direct
}

// startsWithCondition leaves out "assuming" and "pending", with which people give an ACK while the checks still run.
func (p phrase) startsWithCondition() bool {
	return p.startsWith(condition) && !p.first(1).hasWord("assuming", "pending")
}

// standsAlone reports whether an ACK with no hash is an approval. A bare one also means "understood", so it must not
// lead on to other words.
func (m mention) standsAlone() bool {
	_, qualities := m.before.governor()
	flavoured := m.flavour() != "" || strings.HasPrefix(m.lower, "re") ||
		qualities.last(1).hasWord("tested", "untested", "review", "re", "code", "cr", "lgtm")
	switch {
	case !strings.HasSuffix(m.text, "ACK") && !flavoured:
		return m.alone
	case m.after.has(speaker, verb, unreal, denial, condition, report) || m.after.first(1).hasWord("after") ||
		m.later.startsWithCondition():
		return false
	case flavoured:
		return len(m.after) == 0 || m.after.first(1).hasWord("mod", "modulo", "with", "from", "but", "and")
	}
	return (len(m.after) == 0 || m.after.first(1).hasWord("mod", "modulo") || m.after.first(2).hasWord("me")) &&
		(len(qualities) == 0 || m.before.last(1).hasWord("good", "weak", "strong", "big", "light", "merge")) &&
		!m.later.has(unreal, verb, report) && !m.next.first(2).has(unreal)
}

func texts(p phrase) (all []string) {
	for _, w := range p {
		all = append(all, w.text)
	}
	return all
}
