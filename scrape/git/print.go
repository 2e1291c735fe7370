package git

import (
	"crypto/sha256"
	"hash"
	"hash/fnv"
	"io"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/prarchive/prarchive/store/model"
)

const (
	// trivial is the number of letters and digits below which a block, such as a lone brace,
	// could be any block of its file. Its id then also holds the lines around it.
	trivial = 12
	// A change with more blocks or lines than these is known only file by file.
	mostBlocks = 2000
	mostLines  = 200_000
)

// sides has one sum for the removed lines and one for the added ones. A sum stays the same however git
// splits the lines into blocks.
type sides struct{ removed, added uint64 }

func (s *sides) add(more sides) { s.removed, s.added = s.removed+more.removed, s.added+more.added }
func (s sides) id() uint64      { return s.removed<<32 | s.added&math.MaxUint32 }

// block is a run of changed lines.
type block struct {
	sides
	weight  int
	removes []uint64 // its removed lines, whatever their indentation and their file
	adds    bool
}

// removal is a block that only removes, and so may be half of a move.
type removal struct {
	id    uint64
	file  int
	lines []uint64
}

// printer makes a model.Print from the lines of a patch.
type printer struct {
	print         model.Print
	blocks, lines int
	added         map[uint64]bool
	removals      []removal

	// These are of the current file.
	path                     string
	file                     model.FilePrint
	all, placed              block // its blocks without and with the lines around the trivial ones
	open                     block
	before                   string
	sign                     byte
	addedLines, removedLines hash.Hash
}

// digest spreads the bits of FNV, whose sums over lines that differ in one character would be alike.
func digest(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		_, _ = io.WriteString(h, part+"\x00") // A hash takes any bytes.
	}
	high, low := bits.Mul64(h.Sum64(), h.Sum64()^0x9e3779b97f4a7c15)
	return high ^ low
}

// startFile names a renamed file by both its paths in a fixed order, so that renaming it back is the inverse.
func (p *printer) startFile(oldPath, path string) {
	p.path = path
	if oldPath != "" {
		p.path = min(oldPath, path) + "\x00" + max(oldPath, path)
	}
	p.file, p.all, p.placed, p.before = model.FilePrint{Path: uint32(digest(p.path))}, block{}, block{}, ""
	p.addedLines, p.removedLines = sha256.New(), sha256.New()
}

// swap records a change without lines, such as a new file mode, as a block.
func (p *printer) swap(what, from, to string) {
	if from == to {
		return
	}
	if from != "" {
		p.change('-', "\x00"+what+from)
	}
	if to != "" {
		p.change('+', "\x00"+what+to)
	}
	p.open.removes = nil
	p.endBlock("")
}

func (p *printer) line(line string) {
	switch line[0] {
	case '+', '-':
		p.change(line[0], line[1:])
	case '\\': // The line before it has no line ending.
		if p.sign != 0 {
			p.change(p.sign, line)
		}
	case '@':
		p.endBlock("")
	default:
		p.endBlock(line)
	}
}

func (p *printer) change(sign byte, text string) {
	id, weight := digest(p.path, text), 0
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			weight++
		}
	}
	p.sign, p.open.weight, p.lines = sign, p.open.weight+weight, p.lines+1
	movable := weight > 0 && p.lines <= mostLines
	if sign == '-' {
		p.open.removed += id
		if movable {
			p.open.removes = append(p.open.removes, digest(strings.TrimSpace(text)))
		}
		_, _ = io.WriteString(p.removedLines, text)
		return
	}
	p.open.added, p.open.adds = p.open.added+id, true
	if movable {
		if p.added == nil {
			p.added = map[uint64]bool{}
		}
		p.added[digest(strings.TrimSpace(text))] = true
	}
	_, _ = io.WriteString(p.addedLines, text)
}

// endBlock is given the unchanged line that follows.
func (p *printer) endBlock(after string) {
	b := p.open
	if p.sign != 0 {
		p.all.add(b.sides)
		p.all.weight += b.weight
		if b.weight < trivial {
			around := digest(p.before, after)
			b.add(sides{around, around})
		}
		p.placed.add(b.sides)
		p.blocks++
		if p.blocks <= mostBlocks {
			p.file.Blocks = append(p.file.Blocks, b.id())
		}
		if !b.adds && len(b.removes) > 0 {
			p.removals = append(p.removals, removal{b.id(), len(p.print.Files), b.removes})
		}
	}
	p.open, p.before, p.sign = block{}, after, 0
}

// endFile gives the digest of the file's lines.
func (p *printer) endFile() [sha256.Size]byte {
	p.endBlock("")
	p.file.ID = p.all.id()
	if p.all.weight < trivial {
		p.file.ID = p.placed.id()
	}
	if p.blocks > mostBlocks {
		p.file.Blocks = nil
	}
	p.print.Files, p.print.Sum = append(p.print.Files, p.file), p.print.Sum+p.all.added-p.all.removed
	return sha256.Sum256(p.addedLines.Sum(p.removedLines.Sum(nil)))
}

// finish marks the blocks most of whose lines are added somewhere else.
func (p *printer) finish() model.Print {
	for _, r := range p.removals {
		kept := slices.DeleteFunc(slices.Clone(r.lines), func(line uint64) bool { return !p.added[line] })
		if 2*len(kept) > len(r.lines) {
			p.print.Moved = append(p.print.Moved, r.id, p.print.Files[r.file].ID)
		}
	}
	slices.Sort(p.print.Moved)
	p.print.Moved = slices.Compact(p.print.Moved)
	return p.print
}
