// browser.js: runs page-test.js in a headless browser, on the pages in the current folder.
//
//     node browser.js chromium|firefox COMMAND
//
// The pages come from a server on the loopback address, to which the test sends its failures when it is done. So
// neither browser needs a driver.
'use strict';
const {spawn} = require('node:child_process');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');

const [kind, command] = process.argv.slice(2);
const profile = path.resolve(`${kind}-profile`);

/** Firefox has no flags that keep it from the network. */
const FIREFOX_SETTINGS = {
  'app.update.enabled': false,
  'app.normandy.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'browser.safebrowsing.downloads.enabled': false,
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'browser.search.update': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.getAddons.cache.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'termsofuse.bypassNotification': true,
  'toolkit.telemetry.enabled': false,
  'toolkit.telemetry.unified': false,
};

function browserArguments() {
  fs.mkdirSync(profile);
  if (kind === 'firefox') {
    const lines = Object.entries(FIREFOX_SETTINGS).map(
      ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
    );
    fs.writeFileSync(path.join(profile, 'user.js'), lines.join(''));
    return ['--headless', '--no-remote', '--profile', profile];
  }
  const quiet = ['gpu', 'quic', 'sync', 'background-networking', 'component-update', 'dev-shm-usage'];
  return [
    ...['--headless', '--no-first-run', '--remote-debugging-pipe', `--user-data-dir=${profile}`],
    ...['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    ...quiet.map(name => `--disable-${name}`),
    ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
  ];
}

let browser,
  log = '',
  failures = 'the test has not finished';

const server = http.createServer((request, response) => {
  const name = path.basename(request.url);
  if (request.method === 'POST') {
    failures = '';
    request.on('data', data => (failures += data)).on('end', () => browser.kill());
    response.end();
  } else if (name.endsWith('.html') && fs.existsSync(name)) {
    response.setHeader('Content-Type', 'text/html').end(fs.readFileSync(name));
  } else if (name === 'page-test.js') {
    response.setHeader('Content-Type', 'text/javascript').end(fs.readFileSync(path.join(__dirname, name)));
  } else {
    response
      .setHeader('Content-Type', 'text/html')
      .end('<!DOCTYPE html><meta charset="utf-8"><body><script src="page-test.js"></script>');
  }
});

server.listen(0, '127.0.0.1', () => {
  browser = spawn(command, [...browserArguments(), `http://127.0.0.1:${server.address().port}/`], {
    env: {...process.env, HOME: profile, MOZ_CRASHREPORTER_DISABLE: '1', MOZ_REMOTE_SETTINGS_DEVTOOLS: '1'},
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'], // Chromium stays for as long as the last two are open.
    timeout: 250000,
  });
  browser.stderr.on('data', data => (log += data));
  // Its other processes write to the profile until they end. They share its pipes, so this event waits for them too.
  browser.on('close', () => {
    if (failures) console.error(failures, /has not finished/.test(failures) ? log : '');
    fs.rmSync(profile, {recursive: true, force: true});
    process.exit(failures ? 1 : 0);
  });
});
