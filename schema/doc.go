// Package schema states what the client accepts: its events, handler types,
// tools and settings keys as tables, and the JSON Schemas derived from them.
// It parses hooks into typed values that know their position, and says of each
// fault how much the client drops for it.
package schema
