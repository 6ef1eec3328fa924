package data

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// mark is what a number shows of the decimal mark of its column.
type mark uint8

const (
	noMark       mark = iota // 1234
	decimalPoint             // 12.5 or 1,234,567
	decimalComma             // 12,5 or 1.234.567
	unsurePoint              // 1.234
	unsureComma              // 1,234
)

// number is a cell's value. With an unsure mark, it is the reading as a decimal.
type number struct {
	value   float64
	mark    mark
	percent bool
}

var (
	missingWords = wordSet(`null nan -nan na n/a n.a. n.a n/d n.d. nd none nil nat <na> \n . .. ... - -- --- – — − ? missing
		#n/a #na #nv #n/d #n/b #value! #div/0! #num! #ref! #null! k.a. closed holiday undefined`)
	currencies = wordSet(`usd eur gbp gbx jpy chf cad aud nzd cny rmb hkd sgd inr krw twd sek nok dkk pln czk huf rub try brl mxn zar
		ils idr thb usdt us c ca a au nz hk s r nt zł kr kč ft rs rp fr tl p руб 円 元 원`)
	magnitudes = map[string]string{"%": "e-2", "K": "e3", "k": "e3", "M": "e6", "B": "e9", "T": "e12"}
)

func isMissing(cell string) bool {
	if cell == "" {
		return true
	}
	if isDigit(cell[0]) || len(cell) > 40 {
		return false
	}
	cell = strings.ToLower(cell)
	return missingWords[cell] || missingWords[strings.TrimLeft(cell, "$€£ ")] || strings.HasPrefix(cell, "#n/a ")
}

func isNumber(cell string) bool {
	_, ok := parseNumber(cell)
	return ok
}

// parseNumber reads a number in any of the usual spellings.
func parseNumber(cell string) (number, bool) {
	digits := strings.TrimPrefix(cell, "-")
	point, mantissa := -1, uint64(0)
	for i := range len(digits) {
		switch c := digits[i]; {
		case isDigit(c):
			mantissa = 10*mantissa + uint64(c-'0')
		case c == '.' && point < 0 && len(digits) > 1:
			point = i
		default:
			return parseDressedNumber(cell)
		}
	}
	n := number{value: float64(mantissa)}
	if point >= 0 {
		// Up to 15 digits both numbers are exact, so their quotient is rounded correctly.
		n.value, n.mark = n.value/math.Pow10(len(digits)-point-1), decimalPoint
		if couldGroup(digits, point) {
			n.mark = unsurePoint
		}
	}
	var err error
	if len(digits) > 15 || len(digits) < len(cell) || cell == "" {
		n.value, err = strconv.ParseFloat(cell, 64)
	}
	return n, err == nil
}

// couldGroup reports whether the only mark in digits could part thousands.
func couldGroup(digits string, at int) bool {
	return at >= 1 && at <= 3 && digits[0] != '0' && len(digits)-at == 4
}

// parseDressedNumber reads a number with a sign, a currency, a unit, an exponent or marks.
func parseDressedNumber(cell string) (number, bool) {
	first, last := strings.IndexAny(cell, "0123456789"), strings.LastIndexAny(cell, "0123456789")
	if first < 0 || isISIN(cell) {
		return number{}, false
	}
	if first > 0 && (cell[first-1] == '.' || cell[first-1] == ',') && (first == 1 || !isPlain(cell[first-2])) {
		first--
	}
	sign, exponent, ok := parseDress(cell[:first], cell[last+1:])
	body := cell[first : last+1]
	if e := strings.IndexAny(body, "eE"); e >= 0 && exponent == "" {
		body, exponent = body[:e], body[e:]
	}
	plain, m, grouped := ungroup(body)
	if !ok || !grouped {
		return number{}, false
	}
	if exponent != "" && m >= unsurePoint {
		m -= unsurePoint - decimalPoint
	}
	value, err := strconv.ParseFloat(sign+plain+exponent, 64)
	return number{value, m, strings.Contains(cell, "%")}, err == nil && !math.IsInf(value, 0)
}

// isISIN keeps US0378331005 from passing for an amount of dollars.
func isISIN(cell string) bool {
	return len(cell) == 12 && unicode.IsUpper(rune(cell[0])) && unicode.IsUpper(rune(cell[1])) && allDigits(cell[2:])
}

// parseDress reads what stands before and after a number's digits.
func parseDress(before, after string) (sign, exponent string, ok bool) {
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before, after = strings.Replace(before, "(", "-", 1), strings.Replace(after, ")", "", 1)
	}
	signs := 0
	undress := func(r rune) rune {
		switch {
		case r == '-' || r == '−' || r == '–':
			sign = "-"
			signs++
		case r == '+':
			signs++
		case !isInvisible(r) && !isCurrencySign(r):
			return r
		}
		return -1
	}
	symbol := strings.ContainsFunc(before, isCurrencySign)
	before, after = strings.Map(undress, before), strings.Map(undress, after)
	if before == "%" && after == "" {
		before, after = after, before
	}
	exponent, scaled := magnitudes[after]
	// A lone letter is a currency only beside a symbol, as in R$, or for pence.
	ok = (before == "" || isCurrency(before) && (symbol || len(before) > 1)) &&
		(after == "" || after == "p" || scaled || isCurrency(after) && len(after) > 1)
	return sign, exponent, ok && signs <= 1
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

func isCurrency(word string) bool { return currencies[fold(strings.TrimSuffix(word, "."))] }

// ungroup rewrites digits and marks with a decimal point and no thousands marks.
func ungroup(body string) (plain string, m mark, ok bool) {
	whole, fraction := body, ""
	if at := strings.LastIndexAny(body, ".,"); at >= 0 {
		decimal, other, unsure := decimalPoint, decimalComma, unsurePoint
		if body[at] == ',' {
			decimal, other, unsure = decimalComma, decimalPoint, unsureComma
		}
		switch {
		case strings.IndexByte(body, body[at]) < at:
			m = other
		case couldGroup(body, at):
			m, whole, fraction = unsure, body[:at], body[at+1:]
		default:
			m, whole, fraction = decimal, body[:at], body[at+1:]
		}
	}
	whole, ok = joinGroups(whole)
	return whole + "." + fraction, m, ok && (fraction == "" || allDigits(fraction))
}

// joinGroups takes the marks out of 1,234,567 or, in lakhs, 12,34,567.
func joinGroups(whole string) (string, bool) {
	at := strings.IndexFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	if at < 0 {
		return whole, true
	}
	for _, separator := range []string{",", ".", " ", "'", "’", "\u00a0", "\u202f", "\u2009"} {
		if !strings.HasPrefix(whole[at:], separator) {
			continue
		}
		groups := strings.Split(whole, separator)
		for i, group := range groups {
			sized := len(group) == 3 || len(group) == 2 && i < len(groups)-1 && separator == "," || len(group) < 3 && i == 0
			if !sized || !allDigits(group) {
				return "", false
			}
		}
		return strings.Join(groups, ""), true
	}
	return "", false
}
