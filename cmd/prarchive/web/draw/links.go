package draw

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Links says where the links of a text lead.
type Links struct {
	Anchor string // of the text, which keeps its footnotes apart from those of others
	// Copy finds the archived copy of an upload by its URL.
	Copy func(link string) (Copy, bool)
	// Address gives the address to use in place of one that the text has.
	Address func(link string) string
	// Reference gives the address for #12, owner/repo#12 or a hash, or "" to leave it as text.
	Reference func(text string) string
}

// Copy is an archived upload.
type Copy struct {
	Address        string
	Picture, Video bool
}

var (
	reference = regexp.MustCompile(`(?:\b[\w-]+/[\w.-]+|\B)#\d{1,9}\b|\b[0-9a-f]{7,64}\b`)
	footnote  = regexp.MustCompile(`^fn(?:ref\d*)?:\d+$`)
	notInID   = regexp.MustCompile(`[^\w-]`)
)

func (l Links) footnoteID(id string) string {
	return "note-" + notInID.ReplaceAllString(l.Anchor+"-"+id, "-")
}

// renameFootnote drops all attributes of a list item or a superscript, except the id of a footnote.
// Any other id could take an anchor of the page.
func (l Links) renameFootnote(n *html.Node) {
	if n.DataAtom != atom.Li && n.DataAtom != atom.Sup {
		return
	}
	id := dom.GetAttributeOr(n, "id", "")
	n.Attr = nil
	if footnote.MatchString(id) {
		n.Attr = []html.Attribute{{Key: "id", Val: l.footnoteID(id)}}
	}
}

// redirect gives a link its address. As on GitHub, the bare address of a video becomes a player.
func (l Links) redirect(link *html.Node) {
	address, ok := dom.GetAttribute(link, "href")
	stored, archived := l.Copy(address)
	switch {
	case !ok:
		return
	case archived && stored.Video && dom.CollectText(link) == address:
		swap(link, player(stored))
	case archived:
		address = stored.Address
	case strings.HasPrefix(address, "#") && footnote.MatchString(address[1:]):
		address = "#" + l.footnoteID(address[1:])
	default:
		address = l.Address(address)
	}
	link.Attr = []html.Attribute{{Key: "href", Val: address}}
}

func player(video Copy) *html.Node {
	return element(atom.Video, []html.Attribute{
		{Key: "src", Val: video.Address}, {Key: "controls"}, {Key: "preload", Val: "none"},
	})
}

// showPicture keeps the content of a video element. If the author never closed the tag, that content is the
// rest of the text.
func (l Links) showPicture(n *html.Node) {
	l.rewrite(n, false)
	shown := []*html.Node{l.picture(n)}
	for child := n.FirstChild; child != nil; child = n.FirstChild {
		n.RemoveChild(child)
		shown = append(shown, child)
	}
	swap(n, shown...)
}

func (l Links) picture(image *html.Node) *html.Node {
	address, alt := dom.GetAttributeOr(image, "src", ""), dom.GetAttributeOr(image, "alt", "")
	text := "[" + map[atom.Atom]string{
		atom.Img: "image", atom.Video: "video",
	}[image.DataAtom] + ": " + cmp.Or(alt, address) + "]"
	stored, ok := l.Copy(address)
	switch {
	case address == "":
		return textNode("<" + image.Data + ">")
	case ok && stored.Picture:
		return element(atom.Img, []html.Attribute{
			{Key: "src", Val: stored.Address}, {Key: "alt", Val: alt},
			{Key: "width", Val: dom.GetAttributeOr(image, "width", "")}, {Key: "loading", Val: "lazy"},
		})
	case ok && stored.Video:
		return player(stored)
	case image.Parent.DataAtom == atom.A:
		return textNode(text)
	case ok:
		return linkNode(stored.Address, text)
	}
	return linkNode(l.Address(address), text)
}

func (l Links) linkReferences(n *html.Node) {
	var pieces []*html.Node
	done := 0
	for _, at := range reference.FindAllStringIndex(n.Data, -1) {
		text := n.Data[at[0]:at[1]]
		if address := l.Reference(text); address != "" {
			pieces, done = append(pieces, textNode(n.Data[done:at[0]]), linkNode(address, text)), at[1]
		}
	}
	swap(n, append(pieces, textNode(n.Data[done:]))...)
}

func linkNode(address, text string) *html.Node {
	return element(atom.A, []html.Attribute{{Key: "href", Val: address}}, textNode(text))
}
