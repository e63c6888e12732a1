package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/knadh/koanf/providers/confmap"
	"github.com/knadh/koanf/v2"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/schema"
)

// delimiter joins the parts of a key path for koanf. Keys hold dots, as in env and enabledPlugins.
const delimiter = "\x00"

// removedWhereIgnored holds the keys that are absent from the merged settings if
// their layer may not set them. Others stay, and have no effect (key-tolerant-wrong-type).
var removedWhereIgnored = []string{"gatewayInternalNetworks", "sshHostCommands"}

// merge merges the layers as Claude Code does (merge-*), and notes every value's origins.
func (c *Config) merge() error {
	c.merged, c.origins = koanf.New(delimiter), map[string][]Origin{}
	for _, layer := range c.Layers {
		values, ok := layer.Kept.Value().(map[string]any)
		if !ok {
			continue
		}
		// koanf's own merge would replace the lists that Claude Code joins.
		join := koanf.WithMergeFunc(func(src, dest map[string]any) error {
			c.mergeObject(layer, nil, layer.Kept, src, dest)
			return nil
		})
		if err := c.merged.Load(confmap.Provider(values, ""), nil, join); err != nil {
			return fmt.Errorf("%s: %w", layer.Path, err)
		}
	}
	return nil
}

// mergeObject merges src, which is the value of n at path, into dest.
func (c *Config) mergeObject(layer *Layer, path []string, n *schema.Node, src, dest map[string]any) {
	for _, member := range n.Children {
		key, path := member.Key, append(slices.Clip(path), member.Key)
		if slices.Contains(removedWhereIgnored, path[0]) && !Key(path).ReadFrom(layer.Source) {
			continue
		}
		if layer.Source == Project && path[0] == "disableAllHooks" && dest[key] == true {
			// A project cannot turn the user's hooks back on (disable-user-true-*).
			c.origins[key] = append([]Origin{{Layer: layer, Node: member, Overridden: true}}, c.origins[key]...)
			continue
		}
		oldObject, wasObject := dest[key].(map[string]any)
		oldList, wasList := dest[key].([]any)
		joins := wasObject && member.Kind == jsondoc.Object || wasList && member.Kind == jsondoc.Array
		if joins = joins && !replacedWhole(layer.Source, path); !joins {
			c.override(path, dest[key])
			oldObject = map[string]any{}
		}
		id := strings.Join(path, delimiter)
		c.origins[id] = append(c.origins[id], Origin{Layer: layer, Node: member})

		if object, ok := src[key].(map[string]any); ok {
			c.mergeObject(layer, path, member, object, oldObject)
			dest[key] = oldObject
		} else if list, ok := src[key].([]any); ok && joins {
			dest[key] = slices.DeleteFunc(slices.Concat(oldList, list), repeats())
		} else {
			dest[key] = src[key]
		}
	}
}

// override marks the origins of a value that is being replaced, and of all inside it.
func (c *Config) override(path []string, old any) {
	origins := c.origins[strings.Join(path, delimiter)]
	for i := range origins {
		origins[i].Overridden = true
	}
	object, _ := old.(map[string]any)
	for key, value := range object {
		c.override(append(slices.Clip(path), key), value)
	}
}

// replacedWhole reports whether a layer's object or list takes the place of the lower ones.
func replacedWhole(source Source, path []string) bool {
	switch path[0] {
	case "fallbackModel":
		return true
	case "availableModels":
		return source == Managed
	default:
		return path[0] == "extraKnownMarketplaces" && len(path) == 2
	}
}

// repeats returns a function that reports whether it has seen an item before.
// In joined lists a repeated scalar keeps only its first place. Objects, and so
// groups of hooks, never count as repeats.
func repeats() func(item any) bool {
	seen := map[any]bool{}
	return func(item any) bool {
		switch item.(type) {
		case map[string]any, []any:
			return false
		}
		repeated := seen[item]
		seen[item] = true
		return repeated
	}
}
