package derive

import (
	"regexp"
	"slices"
	"strings"
)

// class is the part that a word plays in a clause. English has few words of each class but plain, so whole lists of
// them can stand here, and a word that is in none describes something.
type class int

const (
	plain      class = iota
	speaker          // I, we
	object           // ends a phrase, as in "looks good to me"
	own              // my, our
	pointer          // makes a thing of what follows, as "the" and "your" do
	link             // a preposition
	verb             // a form of be, have or do
	unreal           // a modal verb, or another word of what has not happened
	denial           // not, never
	condition        // if, once
	report           // a verb of saying, having or wanting
	joint            // and, but
	retraction       // a verb of taking back
)

var classes = func() map[string]class {
	all := map[string]class{}
	for c, words := range map[class]string{
		speaker: "i we i'm i've we're we've",
		object:  "me us it here",
		own:     "my our mine",
		pointer: "a an the this that these those your his her their its any some another each every whose you he she " +
			"they anyone anybody someone somebody everyone who what which why how where there it's that's here's",
		link: "to for of on in at by with without from about as like than into per via since because after",
		verb: "am is are was were be been being do does did have has had means meant",
		unreal: "can could will would shall should may might must i'd i'll we'd we'll gonna going maybe perhaps " +
			"probably please pls let let's later tomorrow soon",
		denial: "not no never cannot nor nobody unable",
		condition: "if once when whenever until till unless before whether provided providing assuming pending " +
			"conditional",
		report: "say says said saying wrote write writes writing type typed post posted posting gave give gives " +
			"given giving left leave comment commented reply replied need needs needed want wants await awaiting " +
			"waiting missing lacks got get gets send sends sent receive receives received expect expects see saw",
		joint: "and but so then or thus therefore hence",
		retraction: "withdraw withdraws withdrawing withdrawn withdrew retract retracting retracted revoke revoking " +
			"revoked rescind rescinding rescinded remove removing removed cancel cancelling canceling cancelled " +
			"canceled disregard ignore scratch strike invalid void",
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = c
		}
	}
	return all
}()

// word is a word, an address, or a mark that ends a clause.
type word struct {
	text   string // as it was written
	lower  string
	class  class
	joined bool // a hyphen ties it to the word before
	quoted bool // a quotation mark stands before it
}

// clause is the words between two marks.
type clause struct {
	words []word
	end   string // the mark, or "" at the end of a line
}

// sentence is the clauses up to a full stop or the end of a line.
type sentence []clause

var token = regexp.MustCompile(
	`https?://[^\s)>\]]+|</?[a-zA-Z]+>|[\pL\pN]+(?:['.][\pL\pN]+)*\+?|[.!?;]+|[,:(\x{2013}\x{2014})]|\s-+\s`)

// sentencesOf takes one line apart.
func sentencesOf(line string) (all []sentence) {
	line = strings.ReplaceAll(line, "\u2019", "'")
	var s sentence
	var c clause
	for _, at := range token.FindAllStringIndex(line, -1) {
		text, before := line[at[0]:at[1]], line[:at[0]]
		switch {
		case text[0] == '<':
		case strings.ContainsAny(text[:1], ".!?;"):
			c.end = text
			all, s, c = append(all, append(s, c)), nil, clause{}
		case strings.Trim(text, ",:()\u2013\u2014- \t\r\n") == "":
			c.end = text
			s, c = append(s, c), clause{}
		default:
			c.words = append(c.words, newWord(text, before))
		}
	}
	if len(s)+len(c.words) > 0 {
		all = append(all, append(s, c))
	}
	return all
}

func newWord(text, before string) word {
	w := word{text: text, lower: strings.ToLower(text), joined: strings.HasSuffix(before, "-")}
	w.quoted = strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "\u201c") || strings.HasSuffix(before, "'")
	listedAs, listed := classes[w.lower]
	switch {
	case listed:
		w.class = listedAs
	case strings.HasSuffix(w.lower, "n't"):
		w.class = denial
	case strings.HasSuffix(w.lower, "'ll") || strings.HasSuffix(w.lower, "'d"):
		w.class = unreal
	case strings.HasSuffix(w.lower, "'s"):
		w.class = pointer
	}
	return w
}

// phrase is some words in a row.
type phrase []word

func (p phrase) has(wanted ...class) bool {
	return slices.ContainsFunc(p, func(w word) bool { return slices.Contains(wanted, w.class) })
}

func (p phrase) hasWord(wanted ...string) bool {
	return slices.ContainsFunc(p, func(w word) bool { return slices.Contains(wanted, w.lower) })
}

func (p phrase) startsWith(wanted ...class) bool { return p[:min(len(p), 1)].has(wanted...) }

// governor splits a phrase after its last word that is not plain. The rest describes whatever follows the phrase.
func (p phrase) governor() (upTo, qualities phrase) {
	i := len(p)
	for i > 0 && p[i-1].class == plain {
		i--
	}
	return p[:i], p[i:]
}

// last gives the phrase's last words, so that a long clause takes no more time for each word than a short one.
func (p phrase) last(count int) phrase { return p[max(len(p)-count, 0):] }

func (p phrase) first(count int) phrase { return p[:min(len(p), count)] }
