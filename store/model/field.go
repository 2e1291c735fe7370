package model

import (
	"fmt"
	"strings"
)

// Field names a part of a Pull or an Item. A source speaks of a field when it says what the field holds, even if that
// is nothing, and is silent on it otherwise.
//
// Fields combine with | into a set. Archives store their values, so a new field must go at the end of its list.
type Field uint64

// The fields of both pull requests and items.
const (
	FieldActor   Field = 1 << iota // an item's actor, a pull request's author
	FieldTime                      // when an item occurred, when a pull request was created
	FieldSubject                   // an item's subject, a pull request's title
	FieldBody
	FieldReactions
	FieldDetail
	firstOwnField
)

// The further fields of items.
const (
	FieldKind Field = firstOwnField << iota
	FieldSHA
	FieldPrior
	FieldTarget
	FieldCommitter
	FieldReview
	FieldThread
	FieldPath
	FieldLine
	FieldHunk
	FieldResolved
)

// The further fields of pull requests.
const (
	FieldID Field = firstOwnField << iota
	FieldState
	FieldDraft
	FieldUpdated
	FieldClosed
	FieldMerged
	FieldMergedBy
	FieldMergeSHA
	FieldBaseRef
	FieldBaseSHA
	FieldHeadRepo
	FieldHeadRef
	FieldHeadSHA
	FieldMilestone
	FieldSize
	FieldChecks
	FieldLabels
	FieldFiles
	FieldAssignees
	FieldReviewers
	FieldCloses
)

// Slot ties a Field to its place in a T, so that rows can be merged field by field.
type Slot[T any] struct {
	Field Field
	Copy  func(to, from *T)
	Empty func(*T) bool
	// Compare puts any two values in a fixed order. The order has no meaning; it only breaks ties.
	Compare func(a, b *T) int
}

func value[T any, V comparable](f Field, at func(*T) *V) Slot[T] {
	var zero V
	return newSlot(f, at, func(t *T) bool { return *at(t) == zero })
}

func list[T, V any](f Field, at func(*T) *[]V) Slot[T] {
	return newSlot(f, at, func(t *T) bool { return len(*at(t)) == 0 })
}

func newSlot[T, V any](f Field, at func(*T) *V, empty func(*T) bool) Slot[T] {
	return Slot[T]{
		Field:   f,
		Copy:    func(to, from *T) { *at(to) = *at(from) },
		Empty:   empty,
		Compare: func(a, b *T) int { return strings.Compare(fmt.Sprint(*at(a)), fmt.Sprint(*at(b))) },
	}
}

// emptyFields gives the fields none of whose slots holds a value.
func emptyFields[T any](slots []Slot[T], t *T) Field {
	var filled Field
	for _, slot := range slots {
		if !slot.Empty(t) {
			filled |= slot.Field
		}
	}
	return allFields(slots) &^ filled
}

func allFields[T any](slots []Slot[T]) Field {
	var all Field
	for _, slot := range slots {
		all |= slot.Field
	}
	return all
}
