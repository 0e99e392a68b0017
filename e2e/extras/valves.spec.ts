import { expect, test } from '../support/index.ts';
import { exec } from './support.ts';

test('a valve saved in the admin panel applies at once, and a bad value is named while the last good one stays', async ({
  chat,
  model,
  owui,
  stack,
}) => {
  // Has the valves put back afterwards.
  await owui.setValves({});
  const panel = await chat.page.context().newPage();
  const save = async (value: string) => {
    await panel.goto('/admin/functions');
    const entry = panel.locator('div:has(button[aria-label="Valves"])', { hasText: "Claw's settings are its valves" });
    await entry.last().getByLabel('Valves').click();
    const field = panel.getByPlaceholder('CONTROL_LINK_PATTERN');
    const mode = panel.getByText('CONTROL_LINK_PATTERN', { exact: true }).locator('..').getByRole('button');
    if ((await mode.innerText()).trim() === 'Default') await mode.click();
    await field.fill(value);
    await Promise.all([panel.waitForResponse('**/valves/update'), panel.getByRole('button', { name: 'Save' }).click()]);
  };
  const expectLink = async (name: string) => {
    const url = `${stack.owui.url}/control/${name}`;
    const script = await model.script([[{ tools: [exec(`echo ${url}`)] }], [{ text: 'Over to you.' }]]);
    await chat.open();
    await chat.ask(script.prompt());
    await expect(chat.lastReplyBody.getByRole('link', { name: 'Take control' })).toHaveAttribute('href', url);
  };

  await save(String.raw`http\S+/control/\w+`);
  await expectLink('first');

  await save('http(');
  const warning = /The valve CONTROL_LINK_PATTERN is not valid.*regular expression/;
  await Promise.all([expectLink('second'), expect(chat.page.getByText(warning)).toBeVisible()]);
  expect(await stack.output('server')).toMatch(warning);
});
