package model

// Field names a part of a Pull or an Item that a source may speak of or be silent on.
// Fields combine with | into a set. Their values are stored in archives: only append.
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

// Slot ties a Field to its place in a T.
type Slot[T any] struct {
	Field Field
	Copy  func(to, from *T)
	Empty func(*T) bool
}

func value[T any, V comparable](f Field, at func(*T) *V) Slot[T] {
	var zero V
	return Slot[T]{f, func(to, from *T) { *at(to) = *at(from) }, func(t *T) bool { return *at(t) == zero }}
}

func list[T, V any](f Field, at func(*T) *[]V) Slot[T] {
	return Slot[T]{f, func(to, from *T) { *at(to) = *at(from) }, func(t *T) bool { return len(*at(t)) == 0 }}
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
