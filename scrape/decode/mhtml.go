package decode

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
)

// IsMHTML reports whether a text starts with the headers of an MHTML file,
// which is what Chrome and Edge call a "single file".
func IsMHTML(text []byte) bool { return mhtmlParts(text) != nil }

func mhtmlParts(text []byte) *multipart.Reader {
	message, err := mail.ReadMessage(bytes.NewReader(text))
	if err != nil {
		return nil
	}
	kind, params, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if kind != "multipart/related" {
		return nil
	}
	return multipart.NewReader(message.Body, params["boundary"])
}

// Unwrap gives the page inside an MHTML file. Other text is given as it is.
func Unwrap(text []byte) []byte {
	parts := mhtmlParts(text)
	if parts == nil {
		return text
	}
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		if strings.HasPrefix(part.Header.Get("Content-Type"), "text/html") {
			page, _ := io.ReadAll(part) // If the page is cut short, its parser will say so.
			return Text(page)
		}
	}
	return text
}
