package db

import "github.com/prarchive/prarchive/store/model"

// RefPlaces reads a row that has a repository and a number.
func RefPlaces(r *model.Ref) Args { return Args{&r.Repo, &r.Number} }

// Refs runs a query for such rows.
func Refs(c *Conn, query string, params ...any) ([]model.Ref, error) {
	return All(c, query, params, RefPlaces)
}
