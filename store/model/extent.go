package model

// Extent is how much of its target a revert undoes.
type Extent string

// The extents.
const (
	ExtentWhole Extent = "whole"
	ExtentPart  Extent = "part"
)
