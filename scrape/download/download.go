// Package download fetches the files that people have attached to texts.
package download

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/dustin/go-humanize"

	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// ErrElsewhere means that an upload was not asked for, because it is not on the GitHub that this run talks to.
var ErrElsewhere = errors.New(
	"it is on a content host of its GitHub, which is only asked while --web-url is that GitHub's own address")

// Fetcher fetches the uploads of one repository, one at a time, into a temporary file.
type Fetcher struct {
	Client *transport.Client
	Repo   string
	Limit  int64

	file *os.File
}

// Fetch gives an upload's hash, type and size, and its bytes, which can be read until the next call.
// If the upload is past the limit, the error comes with the least that its size can be.
func (f *Fetcher) Fetch(ctx context.Context, address string) (model.Upload, io.Reader, error) {
	u := model.Upload{Address: address}
	host, path, _ := strings.Cut(address, "/")
	link := f.Client.WebAddress(path)
	if web := webHostOf(host, path); web != "" {
		link = "https://" + address
		if !f.Client.OnWeb(&url.URL{Scheme: "https", Host: web}) {
			return u, nil, ErrElsewhere
		}
	}
	keep := func(d transport.Download) error { return f.keep(d, &u) }
	err := f.Client.Download(ctx, link, true, keep)
	if transport.NotFound(err) && f.Client.IsFineGrained() && strings.Contains(path, "/assets/") {
		signed, signErr := f.signedAddress(ctx, "https://"+address)
		switch {
		case transport.Fatal(signErr):
			err = signErr
		case signed != "":
			err = f.Client.Download(ctx, signed, false, keep)
		}
	}
	return u, io.NewSectionReader(f.file, 0, u.Size), err
}

// webHostOf gives the GitHub that keeps an upload on a host of its own, or "" if the upload is on the web host.
// Such a host gets no token.
func webHostOf(host, path string) string {
	if slices.Contains(model.ContentHosts, host) {
		return model.PublicHost
	}
	if server, ok := strings.CutPrefix(host, model.MediaPrefix); ok && strings.HasPrefix(path, "user/") {
		return server
	}
	return ""
}

func (f *Fetcher) onGitHubItself() bool {
	return f.Client.OnWeb(&url.URL{Scheme: "https", Host: model.PublicHost})
}

// signedAddress is the way to a private picture for a fine-grained token, which the web host does not accept.
// When GitHub renders a picture, it gives it an address that works for some minutes with no token.
func (f *Fetcher) signedAddress(ctx context.Context, link string) (string, error) {
	rendered, err := f.Client.RenderMarkdown(ctx, f.Repo, "![]("+link+")")
	if err != nil {
		return "", err
	}
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(rendered))
	if err != nil {
		return "", err
	}
	u, err := url.Parse(document.Find("img, video").AttrOr("src", ""))
	if err != nil || u.RawQuery == "" {
		return "", err
	}
	if f.Client.OnWeb(u) ||
		f.onGitHubItself() && u.Scheme == "https" && strings.HasSuffix(u.Host, ".githubusercontent.com") {
		return u.String(), nil
	}
	return "", nil
}

func (f *Fetcher) keep(d transport.Download, u *model.Upload) (err error) {
	u.ContentType, _, _ = mime.ParseMediaType(d.ContentType) // A type that cannot be read is found from the bytes.
	u.Size = d.Size
	if u.Size <= f.Limit {
		// The web host answers a missing or unauthorised token with a sign-in page and the status 200.
		if u.ContentType == "text/html" &&
			(f.Client.OnWeb(d.URL) || strings.HasPrefix(d.URL.Host, model.MediaPrefix)) &&
			!strings.Contains(path.Ext(d.URL.Path), "htm") {
			return fmt.Errorf("%w: GitHub asks to sign in for it. "+
				"Use a classic token that is authorised for any single sign-on", transport.ErrRefused)
		}
		if err := f.copy(d.Body, u); err != nil {
			return err
		}
	}
	if u.Size > f.Limit {
		return fmt.Errorf("%w: it is larger than %s. Raise --max-attachment to fetch it", transport.ErrRefused,
			humanize.IBytes(uint64(f.Limit)))
	}
	if u.ContentType == "" || strings.HasSuffix(u.ContentType, "/octet-stream") {
		start := make([]byte, min(u.Size, 512))
		_, err = f.file.ReadAt(start, 0)
		u.ContentType, _, _ = strings.Cut(http.DetectContentType(start), ";")
	}
	return err
}

// copy fills the temporary file, up to one byte past the limit.
func (f *Fetcher) copy(body io.Reader, u *model.Upload) (err error) {
	if f.file == nil {
		if f.file, err = os.CreateTemp("", "prarchive-upload-"); err != nil {
			return fmt.Errorf("%w. Set TMPDIR to a folder that can be written", err)
		}
		// The file has no name from here on, so not even a kill leaves it behind.
		// Windows refuses, and Close tries again.
		_ = os.Remove(f.file.Name())
	}
	hash := sha256.New()
	u.Size, err = io.Copy(io.MultiWriter(io.NewOffsetWriter(f.file, 0), hash), io.LimitReader(body, f.Limit+1))
	u.SHA256 = fmt.Sprintf("%x", hash.Sum(nil))
	return err
}

// Close removes the temporary file.
func (f *Fetcher) Close() {
	if f.file != nil {
		_ = f.file.Close()
		_ = os.Remove(f.file.Name())
	}
}
