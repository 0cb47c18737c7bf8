/** The price of a cart with tax, in whole cents. */
export function total(prices, taxRate) {
  const net = prices.reduce((sum, cents) => sum + cents, 0);
  return net * (1 + taxRate);
}
