package payload

import "reflect"

// hiddenPart returns a struct within t, or t itself, that holds something and
// that JSON would write as {}. It returns nil if there is none.
func hiddenPart(t reflect.Type, seen map[reflect.Type]bool) reflect.Type {
	if seen[t] || hasOwnForm(t) {
		return nil
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return hiddenPart(t.Elem(), seen)
	case reflect.Struct:
		shown := t.Size() == 0
		for field := range t.Fields() {
			shown = shown || field.IsExported() || field.Anonymous
			// An embedded struct, such as a mutex, is no value of its own.
			if field.IsExported() && !field.Anonymous && field.Tag.Get("json") != "-" {
				if part := hiddenPart(field.Type, seen); part != nil {
					return part
				}
			}
		}
		if !shown {
			return t
		}
	}
	return nil
}
