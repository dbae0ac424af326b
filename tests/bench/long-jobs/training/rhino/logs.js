var seed = 1;
function random(limit) { return (seed = seed * 16807 % 2147483647) % limit; }

function Visit(line) {
    var parts = /^(\S+) "(GET|POST) ([^ ?]+)" (\d+) (\d+)$/.exec(line);
    this.host = parts[1];
    this.path = parts[3].split('/').slice(1);
    this.status = parseInt(parts[4], 10);
    this.bytes = Number(parts[5]);
}
Visit.prototype.failed = function () { return this.status >= 400; };

function day() {
    var lines = [], sections = {};
    for (var i = 0; i < 500; i++)
        lines.push('h' + random(90) + ' "' + (random(5) ? 'GET' : 'POST') + ' /s' + random(40) + '/p' + random(999) + '" ' +
                   [200, 200, 304, 404, 500][random(5)] + ' ' + random(90000));
    lines.map(line => new Visit(line)).filter(visit => !visit.failed()).forEach(function (visit) {
        var section = sections[visit.path[0]] || (sections[visit.path[0]] = { name: visit.path[0], hosts: [], bytes: 0 });
        if (section.hosts.indexOf(visit.host) < 0) section.hosts.push(visit.host);
        section.bytes += visit.bytes;
    });
    return JSON.stringify(Object.keys(sections).map(name => sections[name]).sort((a, b) => b.bytes - a.bytes));
}

var sum = 0;
for (var days = Number(arguments[0]); days > 0; days--)
    sum = JSON.parse(day()).reduce((sum, section) => (sum * 31 + section.bytes + section.hosts.sort().join().length) | 0, sum);
print(sum);
