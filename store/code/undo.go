package code

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/prarchive/prarchive/store/model"
)

// Undo says that one change on a branch holds the whole inverse of an earlier one.
type Undo struct {
	By, Of Change
	Only   bool // it does nothing else
}

// Change is a landing, or a commit that no pull request brought.
type Change struct {
	Number int
	SHA    string // the last of its commits
	At     model.Time
}

// PrintsOf gives a change's print as a whole, and then those of the single commits within it.
type PrintsOf func(Change) ([]model.Print, error)

func inverse(id uint64) uint64 { return bits.RotateLeft64(id, 32) }

// Undos goes through a branch once. Each change waits in an index under the ids of its first file,
// until a later one has their inverse.
func Undos(line []LineCommit, printsOf PrintsOf) (undos []Undo, err error) {
	f := undoFinder{printsOf, map[uint64][]Change{}, map[Change]bool{}}
	for i, c := range line {
		if c.Number != 0 && i+1 < len(line) && line[i+1].Number == c.Number {
			continue
		}
		change := Change{c.Number, c.SHA, c.At}
		prints, err := printsOf(change)
		if err != nil {
			return nil, err
		}
		for _, print := range prints {
			found, err := f.undoneBy(change, print, prints)
			if err != nil {
				return nil, err
			}
			undos = append(undos, found...)
		}
		if len(prints) > 0 && len(prints[0].Files) > 0 {
			first := prints[0].Files[0]
			for _, id := range slices.Compact(append([]uint64{first.ID}, first.Blocks[:min(len(first.Blocks), 1)]...)) {
				f.waiting[inverse(id)] = append(f.waiting[inverse(id)], change)
			}
		}
	}
	return undos, nil
}

type undoFinder struct {
	printsOf PrintsOf
	waiting  map[uint64][]Change
	undone   map[Change]bool
}

// mostCandidates bounds the work where many changes start alike, as version bumps can.
const mostCandidates = 20

// undoneBy is given one of a change's prints, and all of them.
func (f undoFinder) undoneBy(by Change, own model.Print, all []model.Print) (undos []Undo, err error) {
	has := idsOf(own)
	for _, id := range slices.Sorted(maps.Keys(has)) {
		candidates := f.waiting[id]
		for _, target := range slices.Backward(candidates[max(len(candidates)-mostCandidates, 0):]) {
			if f.undone[target] || target.Number != 0 && target.Number == by.Number {
				continue
			}
			prints, err := f.printsOf(target)
			if err != nil {
				return nil, err
			}
			if !undoes(own, has, prints[0]) ||
				slices.ContainsFunc(all[1:], func(p model.Print) bool { return holds(idsOf(p), prints[0], same) }) {
				continue
			}
			// If the same change was made twice, this undoes the later.
			undos, f.undone[target] = append(undos, Undo{by, target, isInverse(all[0], prints[0])}), true
			break
		}
	}
	return undos, nil
}

func same(id uint64) uint64 { return id }

// idsOf gives every id of a print, with whether it is a true change and not a move.
func idsOf(p model.Print) map[uint64]bool {
	ids := map[uint64]bool{}
	for _, file := range p.Files {
		ids[file.ID] = true
		for _, id := range file.Blocks {
			ids[id] = true
		}
	}
	for _, id := range p.Moved {
		ids[id] = false
	}
	return ids
}

// undoes does not count a tiny change that a much larger commit happens to undo, as when a feature is
// removed with a line that fixed it.
func undoes(by model.Print, has map[uint64]bool, target model.Print) bool {
	const small, muchMore = 2, 10
	swept := size(target) <= small && size(by) > muchMore*size(target)
	return isInverse(by, target) || !swept && holds(has, target, inverse)
}

// size counts blocks. A file that lists none has very many.
func size(p model.Print) (blocks int) {
	for _, file := range p.Files {
		blocks += cmp.Or(len(file.Blocks), 1000)
	}
	return blocks
}

func isInverse(by, target model.Print) bool {
	return by.Sum == -target.Sum && len(by.Files) == len(target.Files) && len(by.Files) > 0 &&
		(by.Sum != 0 || holds(idsOf(by), target, inverse))
}

// holds reports whether a change has every block of a target. Turn is same to look for the blocks themselves, or
// inverse to look for their inverses.
func holds(has map[uint64]bool, target model.Print, turn func(uint64) uint64) bool {
	return len(target.Files) > 0 && !slices.ContainsFunc(target.Files, func(file model.FilePrint) bool {
		return !has[turn(file.ID)] &&
			(len(file.Blocks) == 0 || slices.ContainsFunc(file.Blocks, func(id uint64) bool { return !has[turn(id)] }))
	})
}

// Extent says how much of a target a change undoes, when its words say that it is a revert. It gives "" if the patches
// do not tell, as when the code had changed in between. Part of the target counts as left only if the change has too
// few blocks in that file to have undone it.
func Extent(prints []model.Print, target model.Print) model.Extent {
	by := prints[0]
	has := idsOf(by)
	if holds(has, target, inverse) ||
		slices.ContainsFunc(prints, func(p model.Print) bool { return isInverse(p, target) }) {
		return model.ExtentWhole
	}
	blocks := map[uint32]int{}
	for _, file := range by.Files {
		blocks[file.Path] = len(file.Blocks)
		if len(file.Blocks) == 0 {
			blocks[file.Path] = math.MaxInt
		}
	}
	var some, left bool
	for _, file := range target.Files {
		some = some || has[inverse(file.ID)] ||
			slices.ContainsFunc(file.Blocks, func(id uint64) bool { return has[inverse(id)] })
		left = left || !has[inverse(file.ID)] && blocks[file.Path] < max(len(file.Blocks), 1)
	}
	if some && left {
		return model.ExtentPart
	}
	return ""
}
