// The viewer's icons as SVG paths, for the painter and for the page's own buttons.
// view/scene/icons.h explains the orders.

export interface Shape {
  path: string;
  fills: boolean;
  lineWidth?: number;
}

/** In two halves, since one SVG arc cannot be a whole circle. */
function arc([x = 0, y = 0, radius = 0, from = 0, to = 0]: number[]): string {
  const at = (turns: number) =>
    `${x + radius * Math.cos(2 * Math.PI * turns)} ${y + radius * Math.sin(2 * Math.PI * turns)}`;
  const half = `A${radius} ${radius} 0 0 1 `;
  return `M${at(from)}${half}${at((from + to) / 2)}${half}${at(to)}`;
}

export function iconShapes(orders: string): Shape[] {
  const shapes: Shape[] = [];
  let path = "";
  let lineWidth: number | undefined;
  for (const [whole, order, numbers = ""] of orders.matchAll(/([A-Z])([^A-Z]*)/g)) {
    if (order === "W") lineWidth = Number(numbers);
    else if (order === "A") path += arc(numbers.trim().split(" ").map(Number));
    else if (order !== "S" && order !== "F") path += whole;
    else {
      shapes.push({ path, fills: order === "F", lineWidth });
      path = "";
    }
  }
  return shapes;
}
