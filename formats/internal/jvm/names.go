package jvm

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// outerClass returns "Cart" for "shop.Cart$Line".
func outerClass(class string) string {
	class, _, _ = strings.Cut(class[strings.LastIndexByte(class, '.')+1:], "$")
	return class
}

// rootOf returns "com.example." for "com.example.shop.Cart", and "shop." for "shop.cart.Cart".
func rootOf(class string) string {
	end := strings.IndexByte(class, '.') + 1
	if end <= len("com.") && scan.IsLower(scan.At(class, end)) {
		end += strings.IndexByte(class[end:], '.') + 1
	}
	return class[:end]
}

// splitName reads "method(pkg.Class)" and "pkg.Class.method(Type)[1]".
func splitName(name string) (class, method string) {
	end := strings.IndexAny(name+"(", "([{")
	if class, method, ok := scan.CutLast(name[:end], "."); ok {
		if scan.IsUpper(scan.At(method, 0)) && !scan.IsUpper(scan.At(class, strings.LastIndexByte(class, '.')+1)) {
			return name[:end], "" // The class failed as a whole.
		}
		return class, method
	}
	_, class, _ = scan.CutLast(strings.TrimSuffix(name, ")"), "(")
	return class, name[:end]
}

// classOf returns the class in a test's name, without its package, or "" if there is none.
func classOf(name string) string {
	class, _ := splitName(name)
	class, _, _ = strings.Cut(class[strings.LastIndexByte(class, '.')+1:], ">")
	if !scan.IsUpper(scan.At(class, 0)) {
		return ""
	}
	return class
}

// keyOf returns what the spellings of one test's name have in common.
func keyOf(name string) string {
	_, method := splitName(name)
	if method == "null" || strings.HasPrefix(method, "<") {
		method = "" // The lists say "null" or "<beforeAll>" for a class that failed as a whole.
	}
	index, _ := scan.Between(name, "[", "]")
	return classOf(name) + "." + method + "[" + index
}
