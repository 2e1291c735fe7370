package story

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/uploads"
)

// Attachment is an upload that a text names, with what the archive has of it.
type Attachment struct {
	model.Attachment
	model.Upload
}

// Attach adds the attachments of the texts that the story shows, given the uploads that were asked for.
func (s *Story) Attach(r *model.Record, known []model.Upload) {
	s.uploads = map[string]model.Upload{}
	for _, u := range known {
		s.uploads[u.Address] = u
	}
	shown := map[string]Text{model.PullAnchor: s.Text}
	for e := range s.Entries {
		shown[e.Anchor] = e.Text
	}
	for _, a := range uploads.In(r) {
		u, asked := s.uploads[a.Address]
		if !asked || !shown[strings.TrimPrefix(a.Anchor, "~")].holds(a.URL) {
			continue
		}
		if u.SHA256 == "" {
			u.Size, u.Failure = 0, cmp.Or(u.Failure, "waiting to be fetched")
			s.Gaps = append(s.Gaps, a.URL+", in "+a.Anchor+": "+u.Failure)
		}
		s.Attachments = append(s.Attachments, Attachment{a, u})
	}
}

func (t Text) holds(part string) bool {
	return strings.Contains(t.Body, part) ||
		slices.ContainsFunc(t.Earlier, func(w Wording) bool { return strings.Contains(w.Body, part) })
}

// Stored finds the archived copy of what a link leads to. It reports false if there is none.
func (s *Story) Stored(link string) (Attachment, bool) {
	u := s.uploads[uploads.Address(link)]
	return Attachment{model.Attachment{URL: link, Address: u.Address}, u}, u.SHA256 != ""
}

// Name is the last part of its address, which for a file other than a picture is the name that it was uploaded with.
func (a Attachment) Name() string {
	name, _ := url.PathUnescape(path.Base(a.Attachment.Address)) // An address is always well escaped.
	return name
}

// Description gives its type and its size.
func (a Attachment) Description() string {
	return a.ContentType + ", " + humanize.IBytes(uint64(a.Size))
}

// pictures gives the file extension of each type of picture that cannot hold a script.
var pictures = map[string]string{
	"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp", "image/avif": ".avif",
	"image/bmp": ".bmp",
}

// Picture reports whether it is a picture that cannot hold a script. An SVG file can.
func (a Attachment) Picture() bool { return pictures[a.ContentType] != "" }

var (
	videos = map[string]string{"video/mp4": ".mp4", "video/quicktime": ".mov", "video/webm": ".webm"}
	// passive lists the extensions of files that nothing runs when they are opened.
	passive = strings.Fields(
		".txt .log .json .patch .diff .pdf .zip .gz .tgz .docx .xlsx .pptx .odt .ods .odp .mp3 .wav")
)

// Video reports whether it is a video that browsers can play.
func (a Attachment) Video() bool { return videos[a.ContentType] != "" }

// FileName names a file for its bytes. It is someone else's file, so any kind that could run, such as SVG or HTML,
// gets an extension under which it does not.
func (a Attachment) FileName() string {
	extension := cmp.Or(pictures[a.ContentType], videos[a.ContentType])
	own := strings.ToLower(path.Ext(a.Name()))
	switch {
	case extension != "":
	case slices.Contains(passive, own):
		extension = own
	case strings.HasPrefix(a.ContentType, "text/") || strings.HasSuffix(a.ContentType, "xml"):
		extension = ".txt"
	default:
		extension = ".bin"
	}
	return a.SHA256 + extension
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_.-]+`)

// OwnName is the name that it was uploaded with, made safe for any disk, and with the extension of FileName.
// It is "" for a picture or a video, whose name GitHub does not keep.
func (a Attachment) OwnName() string {
	const longest = 50
	if !strings.Contains(a.Attachment.Address, "/files/") {
		return ""
	}
	extension := path.Ext(a.FileName())
	name := []rune(strings.Trim(unsafeInName.ReplaceAllString(strings.TrimSuffix(a.Name(), extension), "_"), "."))
	return cmp.Or(string(name[:min(len(name), longest)]), "file") + extension
}
