package web

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

const stateName = ".prarchive-drawn"

// siteState tells the next run which pull requests it need not draw again. It is published with the pages,
// so it holds nothing that they do not show.
type siteState struct {
	Run int64 `json:"run"` // of the archive
	// Fingerprint covers the program, the options, and the archive as it was after that run.
	Fingerprint string               `json:"fingerprint"`
	Pulls       map[string]drawnPull `json:"pulls"`
	Sizes       map[string]int64     `json:"sizes"` // of the files
}

// drawnPull is what the pages of one pull request consist of, and what else they depend on.
type drawnPull struct {
	Files []string `json:"files"` // with its attachments and its part of the search index
	// Mentions are the pull requests and the commits for which its links were looked up. See mention.
	Mentions []string `json:"mentions,omitempty"`
}

// mention is the same for all ways to write a pull request, and for all hashes that could name one commit.
func mention(ref model.Ref, hash string) string {
	if hash != "" {
		return strings.ToLower(hash[:min(len(hash), read.ShortestHash)])
	}
	return strings.ToLower(ref.String())
}

// programHash tells two builds apart even if neither has a version.
var programHash = sync.OnceValues(func() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, program)
	return hash.Sum(nil), err
})

// fingerprint is "" if the archive has no such run. The options name private repositories, so it takes a secret.
func (b *builder) fingerprint(x *read.Extract, run int64) (string, error) {
	secret, err := x.Secret(run)
	if err != nil || secret == nil {
		return "", err
	}
	program, err := programHash()
	sum := sha256.Sum256(fmt.Appendf(nil, "%x %x %v %v", secret, program, b.mode, b.out.mode))
	return hex.EncodeToString(sum[:]), err
}

// takeState removes the state from the folder, since it is untrue of a run that gets killed.
// One that is missing or damaged only makes this run draw everything.
func (b *builder) takeState() (state siteState, err error) {
	if text, err := fs.ReadFile(b.out.root.FS(), stateName); err != nil || json.Unmarshal(text, &state) != nil {
		state = siteState{}
	}
	return state, b.out.Remove(stateName)
}

// toDraw keeps the pages that are still right, and gives the pull requests of the others.
func (b *builder) toDraw(x *read.Extract) ([]model.Ref, error) {
	old, err := b.takeState()
	if err != nil {
		return nil, err
	}
	if fingerprint, err := b.fingerprint(x, old.Run); err != nil || fingerprint != old.Fingerprint || old.Run == 0 {
		return x.Refs(), err
	}
	refs, hashes, err := x.NamesChanged(old.Run)
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{}
	for _, ref := range refs {
		changed[mention(ref, "")], b.index.changed[partOf(ref)] = true, true
	}
	for _, hash := range hashes {
		changed[mention(model.Ref{}, hash)] = true
	}
	dependents, err := x.Dependents(old.Run)
	if err != nil {
		return nil, err
	}
	for _, ref := range dependents {
		delete(old.Pulls, ref.String())
	}
	b.out.Trust(old.Sizes)
	return slices.DeleteFunc(slices.Clone(x.Refs()), func(ref model.Ref) bool {
		p, drawn := old.Pulls[ref.String()]
		isChanged := func(mention string) bool { return changed[mention] }
		if !drawn || changed[mention(ref, "")] || slices.ContainsFunc(p.Mentions, isChanged) ||
			!b.out.Keep(p.Files...) {
			return false
		}
		b.drawn[ref.String()] = p
		b.index.keep(ref)
		return true
	}), nil
}

func (b *builder) putState(x *read.Extract) error {
	fingerprint, err := b.fingerprint(x, x.Mark.Run)
	if err != nil || fingerprint == "" {
		return err
	}
	text, err := json.Marshal(siteState{x.Mark.Run, fingerprint, b.drawn, b.out.sizes}, json.Deterministic(true))
	if err != nil {
		return err
	}
	return explain(b.out.root.WriteFile(stateName, text, b.out.mode))
}
