package web

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

// uploadPolicy gives an upload an origin of its own, in which nothing runs and nothing is loaded.
const uploadPolicy = "default-src 'none'; style-src 'unsafe-inline'; media-src 'self'; sandbox"

const svg = "image/svg+xml"

// upload serves an attachment. It is someone else's file, so a browser is only told of a type that cannot run.
// An SVG picture can, if it is opened by itself. So it is sent as a download, which an <img> shows all the same.
func (s *server) upload(v *request) error {
	hash, _, _ := strings.Cut(v.PathValue("sha256"), ".")
	u, content, err := s.archive.Upload(v.Context(), v.repo.Name, hash)
	if err != nil {
		return err
	}
	a := story.Attachment{Attachment: model.Attachment{Address: u.Address}, Upload: u}
	contentType, disposition := "application/octet-stream", "attachment"
	switch {
	case a.Picture() || a.Video():
		contentType, disposition = u.ContentType, "inline"
	case u.ContentType == svg:
		contentType = svg
	case strings.HasPrefix(u.ContentType, "text/"):
		contentType, disposition = "text/plain; charset=utf-8", "inline"
	}
	header := v.out.Header()
	header.Set("Content-Security-Policy", uploadPolicy)
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Content-Type", contentType)
	name := cmp.Or(a.OwnName(), a.FileName())
	header.Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": name}))
	http.ServeContent(v.out, v.Request, "", time.Time{}, bytes.NewReader(content))
	return nil
}
