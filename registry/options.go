package registry

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hookpkg/hookpkg/internal/jsondoc"
	"github.com/hookpkg/hookpkg/internal/suggest"
	"github.com/hookpkg/hookpkg/plugin"
	"github.com/hookpkg/hookpkg/registry/internal/message"
)

// An Option is one key of a manifest's userConfig. Its values are text, as a
// hook gets them; a list's items are joined by commas.
type Option struct {
	Key, Title, Description string
	Type                    string // string, number, boolean, directory or file
	Default                 string
	HasDefault              bool
	Required, Sensitive     bool

	multiple bool
	min, max *jsondoc.Node
	choices  *jsondoc.Node
}

func optionsOf(userConfig *jsondoc.Node) []Option {
	var options []Option
	for _, n := range userConfig.Members() {
		preset, hasPreset := plugin.OptionDefault(n)
		options = append(options, Option{
			Key: n.Key, Title: n.Get("title").Str(), Description: n.Get("description").Str(), Type: n.Get("type").Str(),
			Default: preset, HasDefault: hasPreset,
			Required: n.Get("required").True(), Sensitive: n.Get("sensitive").True(),
			multiple: n.Get("multiple").True(), min: n.Get("min"), max: n.Get("max"), choices: n.Get("options"),
		})
	}
	return options
}

// Check says why the option cannot have a value, without repeating the value.
func (o Option) Check(value string) error {
	switch {
	case value == "" && o.Required && !o.HasDefault:
		return errors.New("a value is required")
	case strings.Contains(value, "\x00"):
		return errors.New("it cannot contain a NUL character")
	case !utf8.ValidString(value):
		return errors.New("it must be valid UTF-8")
	case value != "" && !o.offers(value):
		return fmt.Errorf("it must be one of %s", strings.Join(o.choices.Strings(), ", "))
	case value == "" || o.multiple:
		return nil
	case o.Type == "boolean" && value != "true" && value != "false":
		return errors.New("it must be true or false")
	case o.Type != "number":
		return nil
	}
	switch number, err := strconv.ParseFloat(value, 64); {
	case err != nil || math.IsNaN(number) || math.IsInf(number, 0):
		return errors.New("it must be a number")
	case o.min.Is(jsondoc.Number) && number < o.min.Float():
		return fmt.Errorf("it must be at least %s", o.min.Text)
	case o.max.Is(jsondoc.Number) && number > o.max.Float():
		return fmt.Errorf("it must be at most %s", o.max.Text)
	}
	return nil
}

// offers reports whether a value, or each item of a list, is among the option's choices, if it has any.
func (o Option) offers(value string) bool {
	choices := o.choices.Strings()
	if len(choices) == 0 || slices.Contains(choices, value) {
		return true
	}
	return o.multiple && !slices.ContainsFunc(strings.Split(value, ","), func(item string) bool { return !slices.Contains(choices, item) })
}

// declareOptions records in a lock what the bundle says of its options.
func declareOptions(lock *plugin.Lock, options []Option) {
	lock.Defaults, lock.Secrets = map[string]string{}, nil
	for _, o := range options {
		if o.HasDefault {
			lock.Defaults[o.Key] = o.Default
		}
		if o.Sensitive {
			lock.Secrets = append(lock.Secrets, o.Key)
		}
	}
	slices.Sort(lock.Secrets)
}

// setOptions records the given values over the earlier ones, and returns the
// sensitive values, which it keeps out of the lock. An empty value is one only
// for a string that may be empty; otherwise it means the default again.
func (p *planner) setOptions(lock *plugin.Lock, options []Option, earlier, given map[string]string) (secrets map[string]string, err error) {
	if err := checkKeys(lock.Name, options, given); err != nil {
		return nil, err
	}
	lock.Options, secrets = map[string]string{}, map[string]string{}
	for _, o := range options {
		value, isSet := given[o.Key]
		if !isSet {
			value, isSet = earlier[o.Key]
		}
		preset, required := lock.RequiredOptions[o.Key]
		if !required {
			preset = o.Default
		}
		if more, appends := given[o.Key+"+"]; appends {
			if o.Type != "string" || o.Sensitive {
				return nil, message.Usagef("the option %s of %s is not a list, so += does not apply", o.Key, lock.Name)
			}
			if !isSet {
				value = preset
			}
			value, isSet = appendItems(value, more), true
		} else if _, replaces := given[o.Key]; replaces && value != earlier[o.Key] {
			p.warnOfLostItems(lock.Name, o, cmp.Or(earlier[o.Key], preset), value)
		}
		if (o.Sensitive || required) && !isSet {
			continue // it may be on this machine already, or the requirement gives it
		}
		if err := o.Check(value); err != nil {
			return nil, errOption(lock.Name, o, err)
		}
		switch {
		case o.Sensitive:
			secrets[o.Key] = value
		case value != "" || isSet && o.Type == "string" && (o.multiple || o.offers("")):
			lock.Options[o.Key] = value
		}
	}
	return secrets, nil
}

// ShareOptions divides values among bundles. Each goes to every bundle that has such
// an option, or, if its key is NAME.KEY, to the bundle of that name.
func ShareOptions(bundles []*Bundle, values map[string]string) ([]map[string]string, error) {
	shares := make([]map[string]string, len(bundles))
	for i := range shares {
		shares[i] = map[string]string{}
	}
	for _, given := range slices.Sorted(maps.Keys(values)) {
		used := false
		for i, b := range bundles {
			key, named := strings.CutPrefix(given, b.Name+".")
			// A single bundle says itself which options it has.
			if named || len(bundles) == 1 || slices.ContainsFunc(b.Options, func(o Option) bool { return o.Key == strings.TrimSuffix(key, "+") }) {
				shares[i][key], used = values[given], true
			}
		}
		if !used {
			return nil, message.Usagef("none of the bundles has the option %q", strings.TrimSuffix(given, "+"))
		}
	}
	return shares, nil
}

// appendItems joins two lists, without repeats.
func appendItems(list, more string) string {
	items := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	for item := range strings.SplitSeq(more, ",") {
		if item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return strings.Join(items, ",")
}

// warnOfLostItems says so where a new value replaces a list, since that may end a protection.
func (p *planner) warnOfLostItems(name string, o Option, old, value string) {
	items := strings.Split(value, ",")
	lost := slices.DeleteFunc(strings.Split(old, ","), func(item string) bool { return slices.Contains(items, item) })
	if o.multiple && len(lost) > 1 || len(lost) > 2 { // a list need not be declared as one
		p.warn("%s: the new value of %s drops %s (%s); to add to the list instead, pass --set %[2]s+=VALUE",
			name, o.Key, message.Count(len(lost), "item"), strings.Join(message.FirstFew(lost), ", "))
	}
}

func checkKeys(name string, options []Option, given map[string]string) error {
	var keys []string
	for _, o := range options {
		keys = append(keys, o.Key)
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if len(keys) == 0 {
			return message.Usagef("%s has no options", name)
		}
		if key = strings.TrimSuffix(key, "+"); !slices.Contains(keys, key) {
			hint := cmp.Or(suggest.DidYouMean(key, keys), "; it has "+strings.Join(keys, ", "))
			return message.Usagef("%s has no option %q%s", name, key, hint)
		}
	}
	return nil
}

func errOption(name string, o Option, cause error) error {
	return message.Usagef("the option %s of %s: %w; pass --set %[1]s=VALUE", o.Key, name, cause)
}
