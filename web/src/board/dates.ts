// Local dates as the command takes them, such as 2026-01-31.

export function today(): string {
  return daysAgo(0);
}

export function daysAgo(days: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - days))
    .toISOString()
    .slice(0, 10);
}
