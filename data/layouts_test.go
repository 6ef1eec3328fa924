package data_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/drl-trade/drl-trade/data"
)

const (
	twoDays   = "2021-03-15 2021-03-16 | "
	closes    = twoDays + "stdin [10.5 11.25]"
	withOpens = twoDays + "stdin [10 11]/[10.5 11.25]"
	twoAssets = twoDays + "AAA [10.5 11.25] | BBB [70 71.5]"
	twoBars   = twoDays + "AAA [10 11]/[10.5 11.25] | BBB [69 71]/[70 71.5]"
	rows      = "2021-03-15,10.5\n2021-03-16,11.25\n"
)

var layouts = []struct{ name, text, want string }{
	{"clean", "Date,Close\n" + rows, closes},
	{"no header", rows, closes},
	{"price first", "Close,Date\n4010.5,2021-03-15\n4011.25,2021-03-16\n", twoDays + "stdin [4010.5 4011.25]"},
	{"newest first", "Date,Close\n2021-03-16,11.25\n2021-03-15,10.5", closes},
	{"old Mac line ends", "Date,Close\r2021-03-15,10.5\r2021-03-16,11.25\r", closes},
	{"doubled returns", "Date,Close\r\r\n2021-03-15,10.5\r\r\n2021-03-16,11.25\r\r\n", closes},
	{"separator line", "sep=;\nDatum;Schluss\n15.03.2021;10,5\n16.03.2021;11,25\n", closes},
	{"bars", "| Date | Close |\n|---|---|\n| 2021-03-15 | 10.5 |\n| 2021-03-16 | 11.25 |\n", closes},
	{"spaces", "Date        Adj Close\n2021-03-15   10.5\n2021-03-16  11.25\n", closes},
	{"spaces and a clock", "Time Open Close\n2021-03-15 09:30 10 10.5\n2021-03-15 09:31 11 11.25\n",
		"2021-03-15T09:30:00 2021-03-15T09:31:00 | stdin [10 11]/[10.5 11.25]"},
	{"lines in one cell", "\"Date,\"\"Close\"\"\"\n\"2021-03-15,\"\"10.5\"\"\"\n\"2021-03-16,\"\"11.25\"\"\"\n", closes},
	{"trailing separators", "Date,Close,\n2021-03-15,10.5,\n2021-03-16,11.25,,\n,,\n", closes},
	{"empty first column", ",,\n,Date,Close\n,2021-03-15,10.5\n,2021-03-16,11.25\n", closes},
	{"text formulas", "Date,Close\n=\"2021-03-15\",=\"10.5\"\n'2021-03-16,'11.25\n", closes},
	{"invisible marks", "\ufeff\"Date\",\u00a0Close\n\u200e2021-03-15,10.5\u00a0\n2021-03-16 , 11.25\n", closes},
	{"header of two lines", "Date,\"Adj\nClose\"\n" + rows, closes},
	{"titles", "My prices\nExported,2021-04-01\nRows,2\n\nDate,Close\n" + rows, closes},
	{"title without a header", "My prices\n" + rows, closes},
	{"summary above", "Date,Last,Change\n2021-04-01,12,0.5\n\nDate,Close\n" + rows, closes},
	{"units below the header", "Date,Close\n,USD\n" + rows, closes},
	{"comments", "# prices, daily\n# Date,Close\n2021-03-15,10.5\n#2021-03-14,9\n2021-03-16,11.25\n", closes},
	{"footer", "Date,Close\n" + rows + "Total,21.75\n,10.875\n\"Downloaded 2021-04-01.\nAll rights reserved.\"\n", closes},
	{"another table below", "Date,Close\n" + rows + "\nDate,Dividend\n2021-03-16,0.1\n", closes},
	{"joined files", "Date,Close\n2021-03-15,10.5\n\ufeffDate,Close\n" + rows, closes},
	{"dividend row", "Date,Open,Close\n2021-03-16,11,11.25\n2021-03-16,0.26 Dividend\n2021-03-15,10,10.5\n2021-03-15,2:1 Stock Splits,\n", withOpens},
	{"note in the margin", "Date,Close\n2021-03-15,10.5,check this\n2021-03-16,11.25\n", closes},
	{"cut last line", "Date,Open,Close,Volume\n2021-03-15,10,10.5,7\n2021-03-16,11,11.25,8\n2021-03-17,11,1", withOpens},
	{"cut last date", "Date,Close\n" + rows + "2021-03-1", closes},
	{"cut last price", "Date,Close\n" + rows + "2021-03-17,1", closes},
	{"missing first", "Date,Close\n2021-03-12,\n" + rows + "2021-03-17,#N/A\n", closes},
	{"suspended day", "Date,Open,Close\n2021-03-12,0,0\n2021-03-15,10,10.5\n2021-03-16,11,11.25\n", withOpens},
	{"row numbers", ",Date,AAA,BBB\n0,2021-03-15,10.5,70\n1,2021-03-16,11.25,71.5\n", twoAssets},
	{"named row numbers", "id,Date,AAA,BBB\n1,2021-03-15,10.5,70\n2,2021-03-16,11.25,71.5\n", twoAssets},
	{"R row names", "\"Date\",\"Close\"\n\"1\",2021-03-15,10.5\n\"2\",2021-03-16,11.25\n", closes},
	{"R dates as row names", "Open Close\n2021-03-15 10 10.5\n2021-03-16 11 11.25\n", withOpens},
	{"pandas without names", ",0\n" + rows, closes},
	{"year, month and day", "Day,Month,Year,Close\n15,3,2021,10.5\n16,3,2021,11.25\n", closes},
	{"letters", "t,o,h,l,c,v\n1615766400000,10,11,9,10.5,7\n1615852800000,11,12,10,11.25,8\n", withOpens},
	{"numbered names", "date,1. open,4. close (USD)\n2021-03-15,10,10.5\n2021-03-16,11,11.25\n", withOpens},
	{"explained names", "Date\tOpen\tClose Close price adjusted for splits.\n2021-03-15\t10\t10.5\n2021-03-16\t11\t11.25\n", withOpens},
	{"previous close", "Date,Prev Close,Open Price,Last Price,Close Price\n2021-03-15,9,10,10.4,10.5\n2021-03-16,10.5,11,11.2,11.25\n", withOpens},
	{"French", "Date;Ouverture;Clôture\n15 mars 2021;10;10,5 €\n16 mars 2021;11;11,25 €\n", withOpens},
	{"Russian", "Дата;Откр.;Цена\n15.03.2021;10;10,5\n16.03.2021;11;11,25\n", withOpens},
	{"Japanese", "日付,始値,終値\n2021年3月15日,10,１０．５\n2021年3月16日,11,11.25\n", withOpens},
	{"Korean", "날짜,시가,종가\n2021년 3월 15일,10,10.5\n2021- 03- 16,11,11.25\n", withOpens},
	{"weekdays without a header", "2021-03-15,MON,10.5\n2021-03-16,TUE,11.25\n", closes},
	{"time last", "v,o,c,h,l,t\n7,10,10.5,11,9,1615766400000\n8,11,11.25,12,10,1615852800000\n", withOpens},
	{"no header, a bar", "2021-03-15,10,11,9,10.5,700\n2021-03-16,11,12,10,11.25,900\n", withOpens},
	{"a name and a volume", "Date,AAA,Volume\n2021-03-15,10.5,700\n2021-03-16,11.25,900\n", twoDays + "AAA [10.5 11.25]"},
	{"wide", "Date,AAA,BBB\n2021-03-15,10.5,70\n2021-03-16,11.25,71.5\n", twoAssets},
	{"wide and ragged", "Date,AAA,BBB\n2021-03-15,10.5,70\n2021-03-16,11.25\n", twoDays + "AAA [10.5 11.25] | BBB [70 NaN]"},
	{"tickers like fields", "Date,LOW,NAV,C,OPEN,KO,GE,BA\n2021-03-15,1,2,3,4,5,6,7\n", "2021-03-15 | LOW [1] | NAV [2] | C [3] | OPEN [4] | KO [5] | GE [6] | BA [7]"},
	{"names like fields", "Date,Value,High Yield,Low Vol,Gold Price,Growth\n2021-03-15,1,2,3,4,5\n", "2021-03-15 | Value [1] | High Yield [2] | Low Vol [3] | Gold Price [4] | Growth [5]"},
	{"spaces and decimal commas", "Datum Kurs\n15.03.2021 10,5\n16.03.2021 11,25\n", closes},
	{"numbers as tickers", ",7203,6758\n2021-03-15,10.5,70\n2021-03-16,11.25,71.5\n", twoDays + "7203 [10.5 11.25] | 6758 [70 71.5]"},
	{"descriptions above", "Name,Aaa Corp,Bbb Inc\nCurrency,USD,USD\nDate,AAA,BBB\n2021-03-15,10.5,70\n2021-03-16,11.25,71.5\n", twoAssets},
	{"asset before field", "Index,AAA.Open,AAA.Close,BBB.Open,BBB.Close\n2021-03-15,10,10.5,69,70\n2021-03-16,11,11.25,71,71.5\n", twoBars},
	{"field before asset", "Date,Close_AAA,Close_BBB,Open_AAA,Open_BBB\n2021-03-15,10.5,70,10,69\n2021-03-16,11.25,71.5,11,71\n", twoBars},
	{"tuples", "Date,\"('Close', 'AAA')\",\"('Close', 'BBB')\"\n2021-03-15,10.5,70\n2021-03-16,11.25,71.5\n", twoAssets},
	{"assets over fields", "Ticker,AAA,AAA,BBB,BBB\nPrice,Open,Close,Open,Close\nDate,,,,\n2021-03-15,10,10.5,69,70\n2021-03-16,11,11.25,71,71.5\n", twoBars},
	{"merged assets", ",AAA,,BBB,\nDate,Open,Close,Open,Close\n2021-03-15,10,10.5,69,70\n2021-03-16,11,11.25,71,71.5\n", twoBars},
	{"merged fields", "Price,Close,,Open,\nTicker,AAA,BBB,AAA,BBB\nDate,,,,\n2021-03-15,10.5,70,10,69\n2021-03-16,11.25,71.5,11,71\n", twoBars},
	{"side by side", "AAA,,,BBB,\nDate,PX_LAST,,Date,PX_LAST\n2021-03-15,10.5,,2021-03-15,70\n2021-03-16,11.25,,2021-03-16,71.5\n", twoAssets},
	{"long", "date,ticker,close\n2021-03-15,AAA,10.5\n2021-03-15,BBB,70\n2021-03-16,aaa,11.25\n2021-03-16,BBB,71.5\n", twoAssets},
	{"long under any name", "date,variable,value\n2021-03-15,AAA,10.5\n2021-03-15,BBB,70\n2021-03-16,AAA,11.25\n2021-03-16,BBB,71.5\n", twoAssets},
	{"long without a header", "AAA,20210315,10.5\nAAA,20210316,11.25\nBBB,20210315,70\nBBB,20210316,71.5\n", twoAssets},
	{"a ticker named NA", "date,symbol,close\n2021-03-15,NA,10.5\n2021-03-15,B,70\n", "2021-03-15 | NA [10.5] | B [70]"},
	{"tickers like keys", "Date,DT,COIN,TS,ORA,SYM,KO\n2021-03-15,1,2.5,3.5,4.5,5,6\n2021-03-16,1.5,2,3,4,7,6\n",
		twoDays + "DT [1 1.5] | COIN [2.5 2] | TS [3.5 3] | ORA [4.5 4] | SYM [5 7] | KO [6 6]"},
	{"names like keys", "Date,Stock,Bond,Model\n2021-03-15,10.5,70,3\n2021-03-16,11.25,71.5,4\n", twoDays + "Stock [10.5 11.25] | Bond [70 71.5] | Model [3 4]"},
	{"an epoch beside the date", "Date,ts,AAA\n2021-03-15,1615766400.0,10.5\n2021-03-16,1615852800.0,11.25\n", twoDays + "AAA [10.5 11.25]"},
	{"codes as assets", "date,code,close\n2021-03-15,1,10.5\n2021-03-15,2,70\n", "2021-03-15 | 1 [10.5] | 2 [70]"},
	{"fields in capitals", "KEY,TIME_PERIOD,OBS_VALUE,DECIMALS,UNIT_MULT\nX.D,2021-03-15,10.5,2,0\nX.D,2021-03-16,11.25,2,0\n", closes},
	{"a total return index", "Date,PX_LAST,TOT_RETURN_INDEX_GROSS_DVDS\n2021-03-15,21,10.5\n2021-03-16,22,11.25\n", closes},
	{"adjusted in short", "Date,O,H,L,C,AdjC\n2021-03-15,20,22,19,21,10.5\n2021-03-16,22,23,21,22.5,11.25\n", withOpens},
	{"settlement before last", "Date,Last,Settle\n2021-03-15,10.4,10.5\n2021-03-16,11.2,11.25\n", closes},
	{"a date above the values", ";AAA\nDimension;Eins\nStand vom;04.04.2021\n15.03.2021;10,5\n16.03.2021;11,25\n", twoDays + "AAA [10.5 11.25]"},
	{"an ISIN without a header", "FR0000000001;2021-03-15;10,5\nFR0000000001;2021-03-16;11,25\n", twoDays + "FR0000000001 [10.5 11.25]"},
	{"a ticker like a foreign close", "Date,AAA,SLOT,BBB\n2021-03-15,1,2,3\n", "2021-03-15 | AAA [1] | SLOT [2] | BBB [3]"},
	{"terminal codes", "Date,A\x1b[2J\n" + rows, twoDays + "A\ufffd[2J [10.5 11.25]"},
}

func TestLayouts(t *testing.T) {
	for _, c := range layouts {
		t.Run(c.name, func(t *testing.T) { wantShown(t, mustRead(t, c.text, data.Options{}), c.want) })
	}
}

var refusals = []struct{ name, text, want string }{
	{"empty", "", "standard input: the file is empty"},
	{"header only", "Date,Close\n", "no rows"},
	{"workbook", "PK\x03\x04\x14\x00", "damaged or cut short"},
	{"web page", "<!DOCTYPE html>\n<html><body>429</body></html>", "web page"},
	{"JSON", "{\n \"error\": \"limit reached\"\n}", "JSON"},
	{"transposed", "Asset,2021-03-15,2021-03-16,2021-03-17\nAAA,1,2,3\n", "transpose"},
	{"bad cell", "Date,Close\n" + rows + "2021-03-17,1O.5\n", `standard input, line 4: "1O.5" in column Close is not a number`},
	{"bad only cell", "Date,Close\n2021-03-17,abc\n", `line 2: no row has a number beside its date; this one has "abc"`},
	{"infinity", "Date,Close\n" + rows + "2021-03-17,1e999\n", "line 4"},
	{"no such day", "Date,Close\n2021-02-30,10\n" + rows, "line 2: there is no such date"},
	{"Buddhist years", "Date,Close\n28/02/2567,10\n29/02/2567,11\n01/03/2567,12\n", `line 2: "28/02/2567" is centuries ahead; if the years are Buddhist, take 543`},
	{"bad first date", "Date,Close\nsoon,10.1\n" + rows, `line 2: "soon" in column Date is not a date`},
	{"bad last date", "Date,Close\n" + rows + "2021-033-17,10\n", "line 4"},
	{"no date", "Date,Close\n" + rows + ",10\n2021-03-18,10\n", "line 4"},
	{"another separator", "Date,Close\n" + rows + "2021-03-17;10.5\n", "line 4"},
	{"unquoted thousands", "Date,Close\n2021-03-15,999.5\n2021-03-16,1,001.5\n", "line 3: the row has 3 cells where 2"},
	{"unquoted decimal commas", "Date,Close\n2021-03-15,10,5\n2021-03-16,11,25\n", "line 2: the row has 3 cells"},
	{"lost cell", "Date,Open,Close,Volume\n2021-03-15,10,10.5,700\n2021-03-16,11.25,900\n", "line 3: the row has 3 cells where 4"},
	{"lost first cell", "Date,Open,Close,Volume\n2021-03-15,1010.5,700\n2021-03-16,11,11.25,900\n2021-03-17,11,11.5,900\n", "line 2: the row has 3 cells where 4"},
	{"one long row", "Unix,Date,Open,Close\n1615766400,2021-03-15,10,10.5\n1615852800,2021-03-16,11,11,25\n1615939200,2021-03-17,11,12\n", "line 3: the row has 5 cells"},
	{"first row run together", "Date,Close\n2021-03-1210.5\n" + rows, "line 2"},
	{"wide above another table", history("Date,AAA", "c") + history("Date,Price", "o"), "line 82: a second table"},
	{"gained cell", "Date,Open,Close,Checked\n2021-03-15,10,10.5,yes\n2021-03-16,11,2,11.25,yes\n", "line 3: the row has 5 cells"},
	{"epochs rounded by a spreadsheet", "timestamp,close\n1.63797E+12,1\n", `line 2: "1.63797E+12" in column timestamp is not understood as a date`},
	{"open quote", "Date,Close,Note\n" + rows + "2021-03-17,10,\"see\n2021-03-18,10.5,\n", "line 4: a quote is opened"},
	{"conflict", "Date,Close\n" + rows + "2021-03-15,10.6\n", "line 4: 2021-03-15 is a duplicate of line 2"},
	{"columns reordered", "Date,Open,Close\n2021-03-15,10,10.5\nDate,Close,Open\n2021-03-16,11.25,11\n", "line 3: a second table"},
	{"side by side apart", "Date,AAA,Date,BBB\n2021-03-15,10.5,2021-03-15,70\n2021-03-16,11.25,2021-03-17,71.5\n", "line 3: the tables side by side"},
	{"two closes", "Date,Close,Close.1\n2021-03-15,10.5,70\n", "--price-column"},
	{"two of a name", "Date,AAA,AAA\n2021-03-15,10.5,70\n", "two columns are named"},
	{"bid and ask", "Date,Bid,Ask\n2021-03-15,10.5,10.6\n", "--price-column"},
	{"bid and ask closes", "Date,BidClose,AskClose\n2021-03-15,10.5,10.6\n", "--price-column"},
	{"a value or an asset", "Date,Value,Growth\n2021-03-15,10.5,70\n", "--price-column"},
	{"no close", "Date,Open,High,Low,Volume\n2021-03-15,10,11,9,700\n", "no column is named as a close"},
	{"turnover named value", "Date,High,Low,Value\n2021-03-15,11,9,700000\n", "--price-column"},
	{"two without a header", "2021-03-15,10.5,70\n", "there is no header"},
	{"close first without a header", history("", "chlo"), "there is no header"},
	{"adjusted without a header", history("", "ohlcav"), "there is no header"},
	{"unknown bar", history("Date,Avaus,Ylin,Alin,Viimeisin", "ohlc"), "the header is not understood"},
	{"unknown bar in capitals", history("DATE,F1,F2,F3,F4,F5", "ohlcv"), "the header is not understood"},
	{"unknown volume", history("Date,Hinta,Vaihto", "cv"), "the header is not understood"},
	{"unknown open", history("Date,Avaus,Viimeisin", "oc"), "the header is not understood"},
	{"a row a field", "date,variable,value\n2021-03-15,Open,10\n2021-03-15,High,11\n2021-03-15,Close,10.5\n", "column variable names the fields of a bar"},
	{"no asset", "date,ticker,close\n2021-03-15,AAA,10.5\n2021-03-16,,11\n", "line 3: column ticker does not say which asset"},
	{"returns by name", "Date,Return\n2021-03-15,0.01\n", "returns, not prices"},
	{"returns in percent", "Date,AAA\n2021-03-15,1%\n", "returns, not prices"},
	{"returns by sign", "Date,AAA\n2021-03-15,0.01\n2021-03-16,-0.02\n2021-03-17,0.01\n2021-03-18,-0.01\n", "returns, not prices"},
	{"returns as factors", history("Date,AAA", "g"), "returns, not prices"},
	{"long line", "Date,Close\n" + rows + strings.Repeat("9", data.MaxLineBytes+1), "line 4: the line is past the limit of 1 MB"},
	{"too many assets", "Date" + strings.Repeat(",A", data.MaxAssets+1) + "\n2021-03-15" + strings.Repeat(",1", data.MaxAssets+1), "limit of 5000"},
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals {
		t.Run(c.name, func(t *testing.T) {
			_, err := read(c.text, data.Options{})
			wantError(t, err, c.want)
		})
	}
}

func TestDroppedRowsAreCounted(t *testing.T) {
	p := mustRead(t, "Title\nDate,Close\n16:00,9\n"+rows+"2021-03-16,11.25\n2021-03-17,.\n2021-03-18,.\nTotal,5\n", data.Options{})
	want := "standard input: dropped line 1: above the table.\nstandard input: dropped line 3: a live quote, not a bar.\n" +
		"standard input: dropped line 6: an exact duplicate.\nstandard input: dropped 2 rows, the first on line 7: no price.\n" +
		"standard input: dropped line 9: below the table."
	if got := strings.Join(p.Notes, "\n"); got != want {
		t.Errorf("notes:\n%s", got)
	}
	if got, want := p.Summary(), "stdin: 2 daily bars, 2021-03-15 to 2021-03-16, column Close, 6 rows dropped (see inspect)"; got != want {
		t.Errorf("summary %q, want %q", got, want)
	}
}

func TestATotalReturnIsThePriceOnlyIfItIsAnIndex(t *testing.T) {
	for fields, want := range map[string]string{"ca": "Total Return", "cg": "Close"} {
		if a := mustRead(t, history("Date,Close,Total Return", fields), data.Options{}).Assets[0]; a.Column != want || a.Adjusted != (want != "Close") {
			t.Errorf("%s: column %s, adjusted %t, want %s", fields, a.Column, a.Adjusted, want)
		}
	}
}

func TestPriceColumn(t *testing.T) {
	const text = "Date,Open,Close,Adj Close,Other\n2021-03-15,10,10.5,5.25,1\n2021-03-16,11,11.25,11.25,2\n"
	for column, want := range map[string]string{
		"": twoDays + "stdin [5 11]/[5.25 11.25]", "close": withOpens, "3": withOpens, "other": twoDays + "stdin [1 2]",
	} {
		wantShown(t, mustRead(t, text, data.Options{PriceColumn: column}), want)
	}
	if p := mustRead(t, history("Date,Hinta,Vaihto", "cv"), data.Options{Assets: []string{"hinta"}}); p.Assets[0].Name != "Hinta" {
		t.Errorf("assets %v", p.Names())
	}
}

func zipped(t testing.TB, text string) string {
	t.Helper()
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	if _, err := z.Write([]byte(text)); err != nil || z.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestBytes(t *testing.T) {
	const text = "Fecha,Último\n" + rows
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	western, _ := charmap.Windows1252.NewEncoder().String(text)
	for _, encoded := range []string{utf16, western, zipped(t, text)} {
		wantShown(t, mustRead(t, encoded, data.Options{}), closes)
	}

	late := "date,name,close\n" + strings.Repeat("2021-03-15,A,1\n", 500) + "2021-03-15,Société,2\n"
	lateWestern, _ := charmap.Windows1252.NewEncoder().String(late)
	for _, encoded := range []string{late, lateWestern} {
		wantShown(t, mustRead(t, encoded, data.Options{}), "2021-03-15 | A [1] | Société [2]")
	}

	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("日期,开盘价,收盘价\n2021-03-15,10,10.5\n2021-03-16,11,11.25\n")
	_, err := read(gbk, data.Options{})
	wantError(t, err, "--encoding")
	wantShown(t, mustRead(t, gbk, data.Options{Encoding: "gbk"}), withOpens)

	whole := zipped(t, history("Date,Close", "c"))
	for cut := 2; cut < len(whole); cut += 7 {
		_, err = read(whole[:cut], data.Options{})
		wantError(t, err, "gzip data is damaged")
	}
}

func TestZipBombIsRefused(t *testing.T) {
	bomb := zipped(t, "Date,Close\n"+rows) + strings.Repeat(zipped(t, strings.Repeat("\n", 1_000_000)), 21)
	_, err := data.Load(files(t, "bomb.csv.gz", bomb), data.Options{})
	wantError(t, err, "bomb.csv.gz: the file is past the limit of 20 million lines")
}

func TestLateListingNamedLikeAKey(t *testing.T) {
	text := "Date,AAA,COIN,dt\n"
	for i, day := range weekdays(date(2021, 3, 1), 300) {
		text += day.Format("2006-01-02") + []string{",10.5,,\n", ",10.5,7.5,8.5\n"}[i/250]
	}
	wantPrinted(t, mustRead(t, text, data.Options{}).Names(), nil, "[AAA COIN dt]")
}

func TestColumnsPassedOverInAWideFileAreNamed(t *testing.T) {
	p := mustRead(t, "Date,Stocks,Bonds,Dividend\n2021-03-15,10.5,70,31.5\n", data.Options{})
	wantAmong(t, p.Cautions(), "because of its name: column Dividend.")
	p = mustRead(t, "date,aaa,var\n2021-03-15,10.5,70.5\n", data.Options{})
	wantAmong(t, p.Cautions(), "because of its name: column var.")
}

func TestLowerCaseTickersNamedLikePrices(t *testing.T) {
	for _, name := range []string{"low", "open", "last", "px"} {
		text := "date,aaa," + name + ",bbb\n2021-03-15,10.5,70.5,3.5\n"
		_, err := read(text, data.Options{})
		wantError(t, err, "line 1", "--price-column", "--asset")
		wantShown(t, mustRead(t, text, data.Options{Assets: []string{"aaa", name}}), "2021-03-15 | aaa [10.5] | "+name+" [70.5]")
		wantShown(t, mustRead(t, text, data.Options{PriceColumn: name}), "2021-03-15 | stdin [70.5]")
	}
	wantShown(t, mustRead(t, "date,close,vix,rsi\n2021-03-15,10.5,70.5,3.5\n", data.Options{}), "2021-03-15 | stdin [10.5]")
}
