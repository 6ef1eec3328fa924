package holdings

import (
	"regexp"
	"strings"

	"github.com/drl-trade/drl-trade/data/internal/celltext"
	"github.com/drl-trade/drl-trade/data/internal/formats"
	"github.com/drl-trade/drl-trade/data/internal/heading"
	"github.com/drl-trade/drl-trade/data/internal/numbers"
)

// role is what a column holds.
type role uint8

const (
	symbol role = iota
	code        // an ISIN or the like
	description
	units
	amount // units, where no other column has them
	price
	value
	baseValue
	currency
	account
	class
	side
	detail // whether a row is a position or one of its lots
	date
	action
	trade // only transactions have it
	roles
)

// vocabulary lists each role's names from the best to the vaguest, without spaces or punctuation.
var vocabulary = [roles]string{
	symbol: `symbol ticker symbolisin symboolisin simboloisin symboleisin tickerisin symbolcusip tickersymbol slice epic financialinstrument`,
	code:   `isin cusip sedol wkn`,
	description: `description securitydescription investmentname fundname securityname product produkt producto produit prodotto produto
		bezeichnung beschreibung investment`,
	units: `quantity qty units shares sharesheld unitsheld ownedquantity numberofshares holding holdings position
		stück stückzahl anzahl menge aantal antal cantidad quantité quantità quantidade ilość`,
	amount: `amount`,
	price: `lastprice closeprice closingprice currentprice marketprice markprice shareprice last close closing price
		slotkoers schlusskurs kurs koers precio clôture cours prezzo preço`,
	value: `localvalue lokalewaarde wertinfremdwährung lokalerwert valorlocal valeurlocale montantendeviselocale valorelocale
		marketvalue currentvalue mktval mktvalue totalvalue positionvalue currenttotal value wert kurswert marktwert waarde valor valeur valore`,
	currency: `currency ccy currencyprimary währung valuta devise divisa moneda`,
	account:  `accountnumber account accountid accountno clientaccountid fundaccountnumber plannumber accountname konto depot depotnummer`,
	class:    `assetcategory assetclass securitytype assettype vermögenswertkategorie type`,
	side:     `side longshort direction`,
	detail:   `datadiscriminator levelofdetail`,
	date:     `date datum time dateacquired acquired purchasedate opendate`,
	action:   `action activity transaction buysell`,
	trade:    `tradedate settlementdate rundate transactiondate transactiontype proceeds netamount orderid`,
}

// sense is a name's role, and its rank among that role's names.
type sense struct {
	role role
	rank int
}

var senses = func() map[string]sense {
	byName := map[string]sense{}
	for r, names := range vocabulary {
		for rank, name := range strings.Fields(celltext.Fold(names)) {
			byName[name] = sense{role(r), rank}
		}
	}
	return byName
}()

var (
	namedCurrency = regexp.MustCompile(`^(.+?)(?: (?:in|en|em))?[ (]+([A-Z]{3}|[€£])\)?$`)
	remark        = regexp.MustCompile(`\(.*\)`)
)

// senseOf reads a column's name. That of a value may name a currency, as "Value in EUR" does.
func senseOf(name string) (_ sense, currencyCode string, ok bool) {
	const vaguest = 100
	if match := namedCurrency.FindStringSubmatch(name); match != nil && numbers.ParseCurrency(match[2]) != "" {
		name, currencyCode = match[1], numbers.ParseCurrency(match[2])
	}
	s, ok := senses[heading.NameKey(remark.ReplaceAllString(name, ""))]
	switch {
	case strings.Contains(name, "%"):
		return s, "", false
	case ok && s.role == value && currencyCode != "":
		return sense{baseValue, s.rank}, currencyCode, true
	case ok:
		return s, "", true
	}
	r := heading.Parse(name).Role
	if r == heading.Name {
		return sense{description, vaguest}, "", true
	}
	return sense{symbol, vaguest}, "", r == heading.Asset
}

// columns says where a table keeps each role.
type columns struct {
	at   map[role]int
	base string // the currency of baseValue
}

func readColumns(header formats.Record) columns {
	c, ranks := columns{at: map[role]int{}}, map[role]int{}
	for i, name := range header.Cells {
		s, currencyCode, ok := senseOf(name)
		if !ok || c.has(s.role) && ranks[s.role] <= s.rank {
			continue
		}
		if c.at[s.role], ranks[s.role] = i, s.rank; s.role == baseValue {
			c.base = currencyCode
		}
	}
	if !c.has(units) && c.has(amount) && c.valued() {
		c.at[units] = c.at[amount]
	}
	// One name may span a currency and a figure.
	if i, ok := c.at[value]; ok && !c.has(currency) && i+1 < header.Width() && header.Cell(i+1) == "" {
		c.at[currency], c.at[value] = i, i+1
	}
	// In a plain list, a bare price may be what was paid.
	if !c.valued() && ranks[price] >= senses["price"].rank {
		delete(c.at, price)
	}
	return c
}

func (c columns) has(r role) bool {
	_, ok := c.at[r]
	return ok
}

// valued tells a broker's export from a plain list.
func (c columns) valued() bool { return c.has(value) || c.has(baseValue) }

func (c columns) named() bool { return c.has(symbol) || c.has(code) || c.has(description) }

func (c columns) listsUnits() bool { return c.named() && c.has(units) }

// listsPositions tells what is held from what was traded. A further table may hold cash or bonds, by value alone.
func (c columns) listsPositions(further bool) bool {
	// Lots have dates too, but they have values, or else come first.
	transactions := c.has(trade) || c.has(date) && (c.has(action) || further && !c.valued())
	return !transactions && (c.listsUnits() || further && c.named() && c.valued())
}

// cell returns a row's text in a role, or "" if it has none.
func (c columns) cell(row formats.Record, r role) string {
	if !c.has(r) {
		return ""
	}
	// NA is a ticker as well as a word for nothing.
	text := row.Cell(c.at[r])
	if numbers.IsMissing(text) && (r != symbol || !isTicker(text) || text == "N/A") {
		return ""
	}
	return text
}

var isTicker = regexp.MustCompile(`^[A-Z][A-Z./-]{0,7}$`).MatchString
