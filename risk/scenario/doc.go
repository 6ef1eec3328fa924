// Package scenario says what a portfolio that is held unchanged may lose over many
// bars. It is filtered historical simulation (Barone-Adesi, Giannopoulos and Vosper,
// 1999): each asset's past returns are divided by the volatility that the pretrained
// network had forecast, and whole rows of those residuals are replayed at today's
// volatility, so that assets crash together as they did.
//
// [Follow] reads an asset, [Fit] joins the assets, and [Model.Simulate] draws paths.
// Every asset's expected return is taken to be zero. The cost is linear in the assets,
// and no result depends on the number of threads. The package knows returns, not
// prices, and imports only risk and risk/forecast.
package scenario
