package source

import (
	"bytes"
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/tinylib/msgp/msgp"
)

// DatabaseID finds the number that REST and pages use for an object inside its GraphQL node id,
// or gives 0. Most event types reveal it in no other way.
func DatabaseID(nodeID string) int64 {
	if _, payload, ok := strings.Cut(nodeID, "_"); ok {
		return packedID(payload)
	}
	return legacyID(nodeID)
}

// IsType reports whether a node id is of some type. A current id starts with the type's prefix, and a legacy one holds
// its name.
func IsType(nodeID, prefix, typeName string) bool {
	legacy, _ := base64.StdEncoding.DecodeString(nodeID)
	return strings.HasPrefix(nodeID, prefix+"_") || bytes.Contains(legacy, []byte(":"+typeName))
}

// packedID reads base64url of a MessagePack array whose last element is the id.
func packedID(payload string) int64 {
	packed, err := base64.RawURLEncoding.DecodeString(payload)
	if err != nil {
		return 0
	}
	length, packed, err := msgp.ReadArrayHeaderBytes(packed)
	for ; err == nil && length > 1; length-- {
		packed, err = msgp.Skip(packed)
	}
	if err != nil || length != 1 {
		return 0
	}
	id, _, _ := msgp.ReadInt64Bytes(packed) // A commit's node id ends in its hash, and gives 0.
	return id
}

// legacyID reads base64 of "0<length of type>:<type><id>". A type's name can end in a digit.
func legacyID(nodeID string) int64 {
	decoded, _ := base64.StdEncoding.DecodeString(nodeID)
	lengthText, rest, _ := bytes.Cut(decoded, []byte(":"))
	length, err := strconv.Atoi(string(lengthText))
	if err != nil || length < 0 || length > len(rest) {
		return 0
	}
	id, err := strconv.ParseInt(string(rest[length:]), 10, 64)
	if err != nil {
		return 0
	}
	return id
}
