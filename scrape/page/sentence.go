package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/model"
)

// sentence is a row's wording with its operands taken out, such as "added the <label> label".
// A label or a branch can be named anything, so only what is left is matched.
type sentence struct {
	text     string
	plain    string // as a visitor reads it
	actor    model.Account
	hasActor bool
	time     model.Time
	operands []operand
	links    []target.Link
}

// operand is something that a sentence is about, such as a label or an account. Its mark says which sort it is.
type operand struct {
	mark    string
	value   string
	account model.Account
	at      int // where in the text its mark stands
}

func (s *sentence) known() model.Field {
	if s.hasActor {
		return model.FieldActor
	}
	return 0
}

// values gives the operands of one sort.
func (s *sentence) values(mark string) (values []string) {
	for _, o := range s.operands {
		if o.mark == mark {
			values = append(values, o.value)
		}
	}
	return values
}

// last gives the last operand of a sort, or "".
func (s *sentence) last(mark string) string {
	if values := s.values(mark); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

type sentenceReader struct {
	sentence
	text, plain strings.Builder
}

func readSentence(row *html.Node) *sentence {
	r := &sentenceReader{}
	r.read(row)
	r.sentence.text = strings.TrimSpace(r.text.String())
	r.sentence.plain = strings.Join(strings.Fields(r.plain.String()), " ")
	return &r.sentence
}

// outsideSentence reports whether a node stands in a row without being part of its sentence, as badges and buttons do.
func outsideSentence(n *html.Node) bool {
	for _, name := range []string{
		"Label", "State", "Details-content--hidden", "Details-content--shown", "sr-only", "TimelineItem-badge",
	} {
		if hasClass(n, name) {
			return true
		}
	}
	return n.DataAtom == atom.Form || n.DataAtom == atom.Button || n.DataAtom == atom.Script ||
		n.Data == "include-fragment"
}

func (r *sentenceReader) read(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			r.write(n.Data, n.Data)
		case n.Type != html.ElementNode || outsideSentence(n) || isThread(n):
		case isTime(n):
			if r.time == "" {
				r.time = model.ParseTime(attr(n, "datetime"))
			}
		case !r.take(n):
			r.read(n)
		}
	}
}

func (r *sentenceReader) write(text, plain string) {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if r.text.Len() > 0 {
			r.text.WriteByte(' ')
		}
		r.text.WriteString(word)
	}
	r.plain.WriteString(plain + " ")
}

// take reads a node that is an operand or the actor, and reports whether it was one.
func (r *sentenceReader) take(n *html.Node) bool {
	o := operandOf(n)
	if n.DataAtom == atom.A {
		r.links = append(r.links, href(n))
	}
	switch {
	case o.mark == "":
		return false
	case o.mark == "account" && !r.hasActor && r.text.Len() == 0:
		r.actor, r.hasActor = o.account, true
		r.write("", o.account.Name())
	default:
		o.at = r.text.Len()
		r.operands = append(r.operands, o)
		r.write("<"+o.mark+">", o.value)
	}
	return true
}

func operandOf(n *html.Node) operand {
	switch {
	case isLabel(n):
		return operand{mark: "label", value: labelName(n)}
	case hasClass(n, "commit-ref"):
		_, name := branchOf(n)
		return operand{mark: "branch", value: name}
	case n.DataAtom == atom.Del || n.DataAtom == atom.Ins:
		return operand{mark: n.Data, value: titleText(n)}
	case n.DataAtom != atom.A && !hasClass(n, "author") && !hasClass(n, "assignee") || words(n) == "":
		return operand{}
	}
	to := href(n)
	_, isAccount := to.Account(words(n))
	switch {
	case to.IsMilestone():
		return operand{mark: "milestone", value: words(n)}
	case to.Commit() != "":
		return operand{mark: "commit", value: to.Commit()}
	case hasClass(n, "author") || hasClass(n, "assignee") ||
		isAccount && to.Fragment == "" && !strings.Contains(words(n), " "):
		account, _ := accountOf(n)
		return operand{mark: "account", value: account.Login, account: account}
	}
	return operand{}
}
