package data

import (
	"slices"
	"strings"
	"unicode"
)

// role is what a column holds, going by its name.
type role uint8

const (
	roleUnknown role = iota
	roleTime
	roleYear
	roleMonth
	roleDay
	roleAsset
	roleName
	roleStrategy
	// The roles from here on are fields of a bar.
	roleAdjusted
	roleClose
	roleSettlement // this and the next two stand for the close, unless there is one above them
	roleLast
	rolePrice
	roleOpen
	roleAdjustedOpen
	roleHigh
	roleLow
	roleSide // a bid or an ask
	roleVolume
	roleReturn
	roleOther
)

func (r role) isField() bool { return r >= roleAdjusted }
func (r role) isPrice() bool { return r >= roleAdjusted && r <= rolePrice }

// vocabulary lists the names of each role, without spaces or punctuation.
var vocabulary = map[role]string{
	roleTime: `date dates time datetime timestamp dt ts unix epoch unixtime unixtimestamp opentime timeopen starttime
		tradedate tradingdate tradingday observationdate snappedat asof asofdate timeperiod windowstart tsevent gmttime localtime utctime
		dtyyyymmdd yyyymmdd datum zeit uhrzeit fecha hora heure ora data czas godzina tijd tid dato tarih saat päivämäärä
		tanggal ngày дата время 日期 时间 時間 交易日期 交易时间 日付 年月日 時刻 날짜 일자 시간 ημερομηνία تاريخ תאריך`,
	roleYear:  `year yyyy jahr année año anno ano rok год 年`,
	roleMonth: `month monat mois mes mese miesiąc месяц 月`,
	roleDay:   `day tag jour día giorno dzień день 日`,
	roleAsset: `asset ticker tickers symbol symbols sym tic code tscode stockcode instrument security secid isin wkn cusip permno ric
		pair stock coin fund símbolo simbolo activo ativo symbole тикер 代码 股票代码 证券代码 證券代號 コード 銘柄コード 종목코드`,
	roleName:     `name indexname company companyname nom nombre nome nazwa naam 名称 股票名称 銘柄名 종목명`,
	roleStrategy: `strategy model`,
	roleAdjusted: `adjclose adjustedclose closeadj closeadjusted adjusted adjcloseprice adjustedcloseprice adjustedclosingprice
		adjprice adjustedprice priceadjusted adjustedlast adjlast adjnav adjustednav totalreturnindex totalreturnsindex
		adjc adjustmentclose splitadjustedclose dividendadjustedclose totreturnindexgrossdvds totreturnindexnetdvds
		adjschluss adjschlusskurs berschluss bereinigterschlusskurs schlusskursbereinigt cierreajustado cierreajus clôtureajustée
		coursdeclôtureajusté chiusuraaggiustata chiusurarettificata fechamentoajustado fechajustado
		調整後終値 終値調整値 复权收盘价 后复权收盘价 前复权收盘价 调整后收盘价 還原收盤價 수정종가`,
	roleClose: `close closing closeprice closingprice priceclose closelast closevalue closingvalue closingindexvalue prccd záróár
		schluss schlusskurs cierre preciodecierre clot clôture coursdeclôture fermeture chiusura prezzodichiusura fechamento fecho
		preçodefechamento zamknięcie kurszamknięcia slot slotkoers stängning stängningskurs slutkurs sluttkurs lukkekurs päätöskurssi
		kapanış penutupan đóngcửa závěr záró закрытие ценазакрытия 收盘 收盘价 收盤 收盤價 終値 종가 κλείσιμο إغلاق`,
	roleSettlement: `settle settlement settleprice settlementprice pxsettle 结算价`,
	roleLast: `last latest lastprice pxlast lasttrade lasttradedprice ltp trdprc1 preult
		zuletzt letzter letzterkurs dernier derniercours último últimoprecio ostatnio ostatni laatste senaste şimdi terakhir
		utolsóár lầncuối 最新价 現在値 현재가`,
	rolePrice: `price prices px prc value obsvalue nav navpershare netassetvalue level indexlevel indexvalue rate mid midprice spot quote
		kurs curs preis cours prix precio prezzo preço cotação cotización valor valeur wert cena koers pris fiyat harga giá
		цена курс значение 价格 價格 单位净值 净值 価格 基準価額 가격`,
	roleOpen: `open opening openprice openingprice priceopen pxopen openindexvalue openprc prcod preabe nyitóár
		eröffnung eröffnungskurs eroeffnung erster eröffn
		apertura ouverture ouv abertura otwarcie kursotwarcia openingskoers öppning öppningskurs åpning açılış pembukaan mở mởcửa
		открытие откр ценаоткрытия 开盘 开盘价 開盤 開盤價 始値 시가`,
	roleAdjustedOpen: `adjo adjustmentopen adjopen adjustedopen openadj openadjusted`,
	roleHigh: `high highprice pricehigh pxhigh askhi prchd premax max maximum hoch höchst höchstkurs tageshoch máximo máxima haut plushaut massimo
		najwyższy hoog högsta yüksek tertinggi cao максимум макс 最高 最高价 最高價 高値 高 고가`,
	roleLow: `low lowprice pricelow pxlow bidlo prcld premin min minimum tief tiefst tiefstkurs tagestief mínimo mínima bas plusbas najniższy
		laag lägsta düşük terendah thấp минимум мин 最低 最低价 最低價 安値 低 저가`,
	roleSide: `bid ask offer bidprice askprice geld brief`,
	roleVolume: `volume vol totalvolume pxvolume tickvol tickvolume sharestraded volumen stücke wolumen volym hacim
		объём 成交量 交易量 出来高 거래량`,
	roleReturn: `return returns ret rets dailyreturn dailyreturns logreturn logreturns logret simplereturn pctchange pctchg
		rendite rendement rendimiento rendimento retorno rentabilidad 收益率 涨跌幅`,
	roleOther: `change chg var variation variación variação veränderung zmiana diff dividend dividends split splits stocksplits capitalgains
		marketcap turnover umsatz amount trades count openinterest openint spread vwap adjhigh adjlow adjvolume
		sharesoutstanding aum netassets totalnetassets currency nominal 成交额 成交金额 涨跌额 前日比`,
}

var roles = func() map[string]role {
	byName := map[string]role{}
	for r, names := range vocabulary {
		for name := range wordSet(names) {
			byName[name] = r
		}
	}
	return byName
}()

var (
	// derivedWords mark a column computed from a price, such as "Prev Close".
	derivedWords = wordSet(`prev previous pre prior yesterday next change chg pct percent diff return ret log sma ema ma avg average
		mean lag time date year week 52 52w ytd anterior vortag veille strike target`)
	unitWords = wordSet(`in pence cents points dollars euros rupees`)
	timeWords = wordSet(`date time datetime timestamp unix epoch t ts datum fecha data`)
	// vagueNames may head the price, or one asset among others, as in Value, Growth, Momentum.
	vagueNames       = wordSet(`value mid spot rate level nav`)
	totalReturnNames = wordSet(`totalreturn totalreturns totreturn grosstotalreturn nettotalreturn tri closetr trclose trindex`)
	sideWords        = wordSet(`bid ask mid`)
)

// label is a column's name, and what it says.
type label struct {
	text  string
	role  role
	owner string // the asset, where a field's name has one, as in AAPL.Close
}

// word is a folded word of a name, and its place there.
type word struct {
	text       string
	start, end int
}

// words splits a name at punctuation and where camel case turns.
func words(name string) []word {
	var list []word
	start, lower := -1, false
	for i, r := range name + " " {
		inWord := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.Mn, r)
		if start >= 0 && (!inWord || lower && unicode.IsUpper(r)) {
			list = append(list, word{fold(name[start:i]), start, i})
			start = -1
		}
		if inWord && start < 0 {
			start = i
		}
		lower = unicode.IsLower(r)
	}
	return list
}

func joined(list []word) string {
	var b strings.Builder
	for _, w := range list {
		b.WriteString(w.text)
	}
	return b.String()
}

// sameName compares names as people do, without case, accents or punctuation.
func sameName(a, b string) bool {
	key := joined(words(a))
	return strings.EqualFold(a, b) || key != "" && key == joined(words(b))
}

func hasWord(name string, set map[string]bool) bool {
	return slices.ContainsFunc(words(name), func(w word) bool { return set[w.text] })
}

// parseLabel works out what a header's cell names.
func parseLabel(name string) label {
	l := label{text: printable(name)}
	if len(name) > 200 {
		return l
	}
	list := words(name)
	if l.role = roles[joined(list)]; l.role == roleUnknown {
		l.role = roles[joined(withoutNoise(list))]
	}
	switch {
	case strings.Contains(name, "%"):
		l.role = roleOther
	case l.role == roleUnknown && len(list) > 1:
		l.role, l.owner = ownedField(name, list)
	}
	return l
}

// withoutNoise drops the numbering before a name and the units after it, as in "4a. close (USD)".
func withoutNoise(list []word) []word {
	if len(list) > 1 && len(list[0].text) <= 2 && isDigit((list[0].text + " ")[0]) && list[1].start-list[0].end == 2 {
		list = list[1:]
	}
	for len(list) > 1 {
		last := list[len(list)-1].text
		if !unitWords[last] && (len(last) < 2 || !currencies[last]) && (len(last) != 1 || !allDigits(last)) {
			break
		}
		list = list[:len(list)-1]
	}
	return list
}

// ownedField splits a name such as "AAPL Adj Close" or "Close_AAPL" into a field and its asset.
func ownedField(name string, list []word) (role, string) {
	const longestField, sentence = 3, 6
	trim := func(owner string) string { return printable(strings.Trim(owner, " _.-:|/,'\"()[]")) }
	field := func(part []word) role {
		if r := roles[joined(part)]; r.isField() && r != roleSide {
			return r
		}
		return roleUnknown
	}
	found, owner := roleUnknown, ""
	for n := min(longestField, len(list)-1); n >= 1 && found == roleUnknown; n-- {
		first, rest := field(list[:n]), len(list)-n
		if (first == roleClose || first == roleAdjusted) && len(list) >= sentence {
			return first, "" // a name followed by its explanation
		}
		if found = field(list[rest:]); found != roleUnknown {
			owner = trim(name[:list[rest].start])
		}
		// Of two readings, as in Close_LOW, the asset is the part in capitals.
		if after := trim(name[list[n-1].end:]); first != roleUnknown && (found == roleUnknown || looksLikeTicker(after) && !looksLikeTicker(owner)) {
			found, owner = first, after
		}
	}
	ticker := looksLikeTicker(owner) && !looksLikeTicker(name)
	if found != roleUnknown && !ticker && hasWord(owner, derivedWords) {
		return roleOther, ""
	}
	return found, owner
}

// looksLikeTicker reports whether a name is written like AAPL, BRK.B, ^GSPC or 7203.
func looksLikeTicker(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsLower(r) })
}

// mayBeTicker reports whether a field's name could be an asset's, as LOW can and PX_LAST cannot.
func mayBeTicker(name string) bool { return len(name) <= 4 && looksLikeTicker(name) }
