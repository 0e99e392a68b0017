import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { expect } from '../support/index.ts';

export const PHONE = { width: 390, height: 780 };

/** What the page script adds to a tab. */
export function clawOf({ page }: { page: Page }) {
  const button = page.getByRole('button', { name: 'Claw', exact: true });
  const dialog = page.getByRole('dialog', { name: 'Claw', exact: true });
  const section = (name: string) => dialog.getByRole('region', { name, exact: true });
  async function settled() {
    await expect(dialog.and(page.locator(':modal'))).toBeVisible();
    await expect(dialog.locator('[aria-busy="true"]')).toHaveCount(0);
  }
  return {
    button,
    dialog,
    section,
    settled,
    toolbarButtons: page.getByRole('button', { name: 'Claw status' }),
    thinking: page.getByRole('combobox', { name: 'Thinking level' }),
    row: (title: string, name: string) =>
      section(title)
        .getByRole('listitem')
        .filter({ has: page.getByText(name, { exact: true }) }),
    fold: (title: string) => section(title).getByRole('heading').getByRole('button'),
    drawer: (name: string) => page.getByRole('dialog', { name, exact: true }),
    async open() {
      await button.click();
      await settled();
    },
    async close() {
      await page.keyboard.press('Escape');
      // It is hidden at once, but gives the focus back and can be opened again only a frame later, when it is removed.
      await expect(page.locator('dialog[aria-label="Claw"]')).toHaveCount(0);
    },
  };
}

export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).include('claw-ui').analyze();
  expect(violations.map(({ id, nodes }) => [id, ...nodes.map((node) => node.failureSummary + node.html)])).toEqual([]);
}
