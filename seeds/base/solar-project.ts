import type { Chart } from "../content/image.js";

// The facts that documents, mails and notes share, so that they cannot contradict each other.

export const PANELS = 8;

export const BEDS = ["Max", "Johanna", "Tomasz", "Ayşe", "Kräuter", "Schule"];

const positions = [
  { item: "Solarmodul 430 Wp", quantity: PANELS, price: 149 },
  { item: "Wechselrichter 3 kW", quantity: 1, price: 780 },
  { item: "Unterkonstruktion für Schrägdach", quantity: 1, price: 456.5 },
  { item: "Montage und Prüfung (Stunden)", quantity: 14, price: 68 },
];

export const invoice = {
  number: "2026-0042",
  positions,
  total: sum(positions.map(({ quantity, price }) => quantity * price)),
};

/** In kWh. */
export const months = [
  { name: "Februar", readOn: "2026-02-28", made: 142, used: 61 },
  { name: "März", readOn: "2026-03-31", made: 268, used: 94 },
  { name: "April", readOn: "2026-04-30", made: 384, used: 152 },
  { name: "Mai", readOn: "2026-05-31", made: 431, used: 207 },
  { name: "Juni", readOn: "2026-06-30", made: 468, used: 243 },
];

export const totalMade = sum(months.map(({ made }) => made));
export const totalUsed = sum(months.map(({ used }) => used));

export const yieldChart: Chart = {
  name: "Ertrag in kWh",
  labels: months.map(({ name }) => name),
  values: months.map(({ made }) => made),
};

export const yieldTable = [
  ["Monat", "Ertrag (kWh)", "Verbrauch (kWh)"],
  ...months.map(({ name, made, used }) => [name, String(made), String(used)]),
  ["Summe", String(totalMade), String(totalUsed)],
];

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** As 1.234,50 €. Intl would put a space there that differs between its versions. */
export function euro(amount: number): string {
  return `${amount
    .toFixed(2)
    .replace(".", ",")
    .replace(/\B(?=(\d{3})+,)/g, ".")} €`;
}
