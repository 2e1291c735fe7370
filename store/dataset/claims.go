package dataset

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
)

// origin stores one claim for each rank, the lowest first.
func origin(o *model.Origin) db.Field {
	return db.Encoded{Encode: func() string { return encodeClaims(o[:]) }, Decode: func(text []byte) error {
		claims, err := decodeClaims(string(text))
		copy(o[:], claims)
		return err
	}}
}

// fieldTimes stores one claim for each distinct time.
func fieldTimes(t *model.FieldTimes) db.Field {
	return db.Encoded{Encode: func() string { return encodeClaims(t.Entries()) }, Decode: func(text []byte) error {
		claims, err := decodeClaims(string(text))
		for _, claim := range claims {
			t.Set(claim.Fields, claim.Seen)
		}
		return err
	}}
}

// encodeClaims writes each claim as "fields@time", with commas between, and an empty claim as nothing.
// The numbers are in base 36 to keep them short, since every row has some.
func encodeClaims(claims []model.Claim) string {
	texts := make([]string, len(claims))
	for i, claim := range claims {
		if claim != (model.Claim{}) {
			texts[i] = strconv.FormatUint(uint64(claim.Fields), 36) + "@" + strconv.FormatInt(int64(claim.Seen), 36)
		}
	}
	return strings.Join(texts, ",")
}

func decodeClaims(stored string) (claims []model.Claim, err error) {
	for text := range strings.SplitSeq(stored, ",") {
		fieldsText, seenText, _ := strings.Cut(cmp.Or(text, "0@0"), "@")
		fields, fieldsErr := strconv.ParseUint(fieldsText, 36, 64)
		seen, seenErr := strconv.ParseInt(seenText, 36, 64)
		if fieldsErr != nil || seenErr != nil {
			return nil, fmt.Errorf("%q is not a list of fields and times", stored)
		}
		claims = append(claims, model.Claim{Fields: model.Field(fields), Seen: model.Instant(seen)})
	}
	return claims, nil
}
