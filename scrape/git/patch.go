package git

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// The limits on the text that is kept of one change. Past them a file keeps only its name,
// but still counts in every comparison.
const (
	MaxFile  = 64 << 10
	MaxTotal = 512 << 10
)

// PatchEnd is the line that follows a change. No line of a patch starts as it does.
const PatchEnd = "#end\n"

// Patch is the difference between two trees.
type Patch struct {
	Patches []model.Patch
	Print   model.Print
	// Lines holds, for each path, a digest of its added and removed lines in their order.
	Lines map[string][sha256.Size]byte
}

// Same reports whether two changes add and remove the same lines, file by file.
func (c Patch) Same(other Patch) bool { return maps.Equal(c.Lines, other.Lines) }

// entry is a line of git's raw format.
type entry struct {
	model.Patch
	oldMode, mode, oldBlob, blob string
	sections                     int // a file that becomes a link is printed as a removal and an addition
}

var statuses = map[byte]string{'A': "added", 'D': "removed", 'R': "renamed"}

func parseEntry(line string) (entry, error) {
	parts := strings.Split(strings.TrimSuffix(line[1:], "\n"), "\t")
	fields := strings.Fields(parts[0])
	if len(fields) != 5 || len(parts) < 2 {
		return entry{}, fmt.Errorf("git printed %q in place of a changed file", line)
	}
	for i, path := range parts {
		parts[i] = model.UnquotePath(path)
	}
	e := entry{
		model.Patch{Path: parts[len(parts)-1], Status: cmp.Or(statuses[fields[4][0]], "modified")}, fields[0],
		fields[1], fields[2], fields[3], 1,
	}
	if len(parts) > 2 {
		e.OldPath = parts[1]
	}
	if fields[4] == "T" {
		e.sections = 2
	}
	return e, nil
}

// ReadPatch reads the output of `git diff-tree --raw --patch` up to End.
// It keeps the text of the paths that keep chooses.
func ReadPatch(r *bufio.Reader, keep func(path string) bool) (Patch, error) {
	p := parser{keep: keep, change: Patch{Lines: map[string][sha256.Size]byte{}}}
	for {
		line, err := r.ReadString('\n')
		switch {
		case err != nil:
			return Patch{}, err
		case line == PatchEnd:
			p.endFile()
			p.change.Print = p.printer.finish()
			return p.change, nil
		case line[0] == ':':
			e, err := parseEntry(line)
			p.entries = append(p.entries, e)
			if err != nil {
				return Patch{}, err
			}
		case strings.HasPrefix(line, "diff --git "):
			p.startSection()
		case p.file != nil:
			p.addLine(line)
		}
	}
}

type parser struct {
	keep    func(path string) bool
	entries []entry
	file    *entry
	inHunks bool
	text    []byte
	total   int
	printer printer
	change  Patch
}

func (p *parser) startSection() {
	p.inHunks = false
	if p.file != nil && p.file.sections > 1 {
		p.file.sections--
		return
	}
	p.endFile()
	if len(p.entries) == 0 {
		return
	}
	p.file, p.entries, p.text = &p.entries[0], p.entries[1:], p.text[:0]
	p.printer.startFile(p.file.OldPath, p.file.Path)
	p.printer.swap("path", cmp.Or(p.file.OldPath, p.file.Path), p.file.Path)
	p.printer.swap("mode", strings.TrimLeft(p.file.oldMode, "0"), strings.TrimLeft(p.file.mode, "0"))
}

func (p *parser) addLine(line string) {
	p.inHunks = p.inHunks || strings.HasPrefix(line, "@@ ")
	switch {
	case p.inHunks:
		p.printer.line(line)
		if len(p.text) <= MaxFile {
			p.text = append(p.text, line...)
		}
	case strings.HasPrefix(line, "Binary files "):
		p.file.Omitted = "binary"
		p.printer.swap("blob", strings.TrimLeft(p.file.oldBlob, "0"), strings.TrimLeft(p.file.blob, "0"))
	}
}

func (p *parser) endFile() {
	if p.file == nil {
		return
	}
	p.change.Lines[p.file.Path] = p.printer.endFile()
	if p.keep(p.file.Path) {
		if len(p.text) > MaxFile || p.total+len(p.text) > MaxTotal {
			p.file.Omitted = "too large"
		} else if p.file.Omitted == "" {
			p.file.Hunks, p.total = string(p.text), p.total+len(p.text)
		}
		p.change.Patches = append(p.change.Patches, p.file.Patch)
	}
	p.file = nil
}
